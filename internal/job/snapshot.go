package job

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"regexp"
	"strings"
	"time"
)

// Snapshot takes a snapshot, and may prune the earlier ones of its series.
type Snapshot struct {
	Store `embed:""`

	Series string `default:"scheduled" help:"The start of the snapshot's name."`
	Keep   int    `help:"How many of the series to keep. Without it, all are kept."`
	Lease  `embed:""`
}

// Do prunes only after a snapshot that is whole.
func (s *Snapshot) Do(ctx context.Context) error {
	c, err := s.reach(ctx)
	if err != nil {
		return err
	}
	defer c.close()
	var about struct {
		UUID string `json:"cluster_uuid"`
	}
	if err := c.get(ctx, "/?filter_path=cluster_uuid", &about); err != nil {
		return err
	}
	if about.UUID == "_na_" {
		return errors.New("the cluster has not formed")
	}
	uuid := strings.ToLower(about.UUID)
	if err := s.acquire(ctx, c, uuid); err != nil {
		return err
	}
	// With the UUID in each name, a re-created cluster never prunes its forerunner's snapshots.
	prefix := s.Series + "-" + uuid + "-"
	name := prefix + time.Now().UTC().Format("20060102-150405")
	if err := s.take(ctx, c, name); err != nil {
		return err
	}
	log.Printf("Took snapshot %s.", name)
	if s.Keep == 0 {
		return nil
	}
	return s.prune(ctx, c, prefix)
}

func (s *Snapshot) take(ctx context.Context, c *client, name string) error {
	body := struct {
		Metadata signature `json:"metadata"`
	}{signature{s.Schedule}}
	var result struct {
		Snapshot struct {
			State    string
			Failures []struct{ Index, Reason string }
		}
	}
	if err := c.await(ctx, http.MethodPut, s.path(name)+"?wait_for_completion=true&filter_path=snapshot.state,snapshot.failures.index,snapshot.failures.reason", body, &result); err != nil {
		return fmt.Errorf("the snapshot failed, so nothing is pruned: %w", err)
	}
	if result.Snapshot.State == snapshotSucceeded {
		return nil
	}
	why := result.Snapshot.State
	if failures := result.Snapshot.Failures; len(failures) > 0 {
		why = "index " + failures[0].Index + ": " + failures[0].Reason
	}
	return fmt.Errorf("the snapshot is incomplete, so nothing is pruned: %s", why)
}

// prune counts empty snapshots apart, so that those of a cluster that has lost its indices never push out the ones that have them.
func (s *Snapshot) prune(ctx context.Context, c *client, prefix string) error {
	existing, err := s.list(ctx, c)
	if err != nil {
		return err
	}
	ours, withData, empty := regexp.MustCompile(`^`+regexp.QuoteMeta(prefix)+`[0-9]{8}-[0-9]{6}$`), 0, 0
	for _, snapshot := range existing {
		if snapshot.Status == snapshotRunning || !ours.MatchString(snapshot.ID) {
			continue
		}
		if snapshot.Status == snapshotSucceeded {
			whole, err := s.contentsOf(ctx, c, snapshot.ID)
			if err != nil {
				return err
			}
			count := &withData
			if whole.empty() {
				count = &empty
			}
			if *count++; *count <= s.Keep {
				continue
			}
		}
		if err := c.await(ctx, http.MethodDelete, s.path(snapshot.ID), nil, nil); err != nil {
			return err
		}
		log.Printf("Pruned snapshot %s.", snapshot.ID)
	}
	return nil
}
