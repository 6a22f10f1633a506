package job

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"regexp"
	"time"

	"github.com/robfig/cron/v3"
)

// Lease keeps two clusters from writing to one repository, which corrupts it. The repository
// belongs to whichever wrote the last snapshot, until that one has missed two runs.
type Lease struct {
	Schedule string        `help:"When snapshots are due, in cron syntax."`
	Grace    time.Duration `default:"1h" help:"How late another cluster's snapshot may be."`
	TakeOver bool          `env:"TAKE_OVER" help:"Write although another cluster did last. Only for when that one is gone."`
}

// signature is in a snapshot's metadata.
type signature struct {
	Schedule string `json:"schedule,omitempty"`
}

// signedName has the UUID of the cluster that took the snapshot.
var signedName = regexp.MustCompile(`^(?:scheduled|before-.+)-([a-z0-9_-]{22})-[0-9]{8}-[0-9]{6}$`)

// lateStart is how long after it was due a run may get this far.
const lateStart = 15 * time.Minute

func (s *Snapshot) acquire(ctx context.Context, c *client, uuid string) error {
	for waitedFor := ""; !s.TakeOver; {
		existing, err := s.list(ctx, c)
		if err != nil {
			return err
		}
		holder, last := lastWriter(existing)
		if holder == "" || holder == uuid || last.ID == waitedFor {
			break
		}
		whole, err := s.contentsOf(ctx, c, last.ID)
		if err != nil {
			return err
		}
		wait, free := s.wait(time.Now(), last, whole.Signature)
		if !free {
			return fmt.Errorf("another cluster, with the UUID %s, wrote to this repository at %s, so this one writes nothing until that one has missed two runs", holder, last.ended().Format(time.RFC3339))
		}
		log.Printf("Waiting %s for a snapshot of the cluster with the UUID %s, which wrote here last.", wait, holder)
		if waitedFor = last.ID; !pause(ctx, wait) {
			return ctx.Err()
		}
	}
	return nil
}

// wait is how long the holder must stay silent from now on. A repository shows nothing of a run that
// is under way, and an outage that has just ended may have kept both clusters from writing.
func (l Lease) wait(now time.Time, last listedSnapshot, theirs signature) (wait time.Duration, free bool) {
	schedule, err := cron.ParseStandard(cmp.Or(theirs.Schedule, l.Schedule))
	if err != nil {
		const twoDays = 48 * time.Hour
		return 0, now.Sub(last.ended()) > twoDays
	}
	missed := schedule.Next(schedule.Next(last.ended()))
	if wait = l.Grace + 2*last.ended().Sub(time.Unix(last.Start, 0)); theirs.Schedule == "" || theirs.Schedule == l.Schedule {
		// Only a run that is due sees whether theirs, which is due with it, comes too.
		return wait, !missed.IsZero() && !now.Before(missed) && !schedule.Next(now.UTC().Add(-lateStart)).After(now)
	}
	return wait, !missed.IsZero() && !now.Before(missed)
}

func lastWriter(existing []listedSnapshot) (uuid string, last listedSnapshot) {
	for _, snapshot := range existing {
		if name := signedName.FindStringSubmatch(snapshot.ID); name != nil {
			return name[1], snapshot
		}
	}
	return "", last
}
