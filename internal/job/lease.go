package job

import (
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
	Schedule string        `default:"@daily" help:"When snapshots are due, in cron syntax."`
	Grace    time.Duration `default:"1h" help:"How late another cluster's snapshot may be."`
	TakeOver bool          `env:"TAKE_OVER" help:"Write although another cluster did last. Only for when that one is gone."`
}

// signedName has the UUID of the cluster that took the snapshot.
var signedName = regexp.MustCompile(`^(?:scheduled|before-.+)-([a-z0-9_-]{22})-[0-9]{8}-[0-9]{6}$`)

func (l Lease) acquire(ctx context.Context, uuid string, list func() ([]listedSnapshot, error)) error {
	schedule, err := cron.ParseStandard(l.Schedule)
	if err != nil {
		return fmt.Errorf("cannot read --schedule: %w", err)
	}
	for !l.TakeOver {
		existing, err := list()
		if err != nil {
			return err
		}
		holder, last := lastWriter(existing)
		if holder == "" || holder == uuid {
			break
		}
		start, end := time.Unix(last.Start, 0).UTC(), time.Unix(max(last.Start, last.End), 0).UTC()
		missed := schedule.Next(schedule.Next(end))
		if missed.IsZero() || time.Now().Before(missed) {
			return fmt.Errorf("another cluster, with the UUID %s, wrote to this repository at %s, so this one writes nothing until that one has missed two runs", holder, end.Format(time.RFC3339))
		}
		// Its run may be under way, and a repository shows nothing of that.
		wait := time.Until(missed.Add(l.Grace + 2*end.Sub(start)))
		if wait <= 0 {
			break
		}
		log.Printf("Waiting %s for a snapshot of the cluster with the UUID %s, which wrote here last.", wait.Round(time.Second), holder)
		if !pause(ctx, wait) {
			return ctx.Err()
		}
	}
	return nil
}

func lastWriter(existing []listedSnapshot) (uuid string, last listedSnapshot) {
	for _, snapshot := range existing {
		if name := signedName.FindStringSubmatch(snapshot.ID); name != nil {
			return name[1], snapshot
		}
	}
	return "", last
}
