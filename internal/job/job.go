// Package job is what runs inside the Jobs that the function composes. It is the
// only code that calls OpenSearch.
package job

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"github.com/functionopensearch/function-opensearch/internal/job/report"
)

// Commands are the program's subcommands. Each is safe to run twice.
type Commands struct {
	Snapshot  Snapshot  `cmd:"" help:"Take a snapshot."`
	Restore   Restore   `cmd:"" help:"Restore indices from a snapshot."`
	Trial     Trial     `cmd:"" help:"Start a throw-away node, inside the OpenSearch image."`
	Inspect   Inspect   `cmd:"" help:"Check that each index can use a new set of files."`
	Copy      Copy      `cmd:"" help:"Copy this program, for a trial."`
	Drain     Drain     `cmd:"" help:"Move a node's shards and vote away."`
	Replace   Replace   `cmd:"" help:"Delete one pod or Deployment that the operator never will."`
	Correct   Correct   `cmd:"" help:"Correct the status of an OpenSearchCluster, in which the operator is stuck."`
	Mark      Mark      `cmd:"" help:"Set the labels, annotations and owner of volumes."`
	Configure Configure `cmd:"" help:"Set up users, sign-in, templates and retention, and check every login on every node."`
	Watch     Watch     `cmd:"" help:"Wait until the disks, blocks, members, recoveries or snapshot store of a cluster change."`

	ReportFile string `default:"/dev/termination-log" help:"Where a Job writes its outcome."`
}

// Job is one of Commands.
type Job interface {
	Do(ctx context.Context) error
}

// ending ends a run with a report that says more than an error or its absence would.
type ending report.Report

func (e ending) Error() string { return e.Message }

// unfinished ends a run that has not failed, and is to be run again.
func unfinished(why string) ending { return ending{Outcome: report.Waiting, Message: why} }

// clipped keeps a report inside the 4 KiB that Kubernetes stores.
func clipped(message string) string {
	const most = 560
	return strings.ToValidUTF8(message[:min(len(message), most)], "")
}

// Perform runs a job and writes its report. It returns an error only for one that failed.
func (c *Commands) Perform(ctx context.Context, job Job) error {
	result := ending{Outcome: report.Done}
	err := job.Do(ctx)
	switch {
	case err == nil:
	case errors.As(err, &result):
		if result.Outcome != report.Failed {
			log.Println(err)
			err = nil
		}
	case ctx.Err() != nil:
		// An eviction is no verdict on the work, but a CronJob must not count it a success.
		result = unfinished("")
	default:
		result = ending{Outcome: report.Failed, Message: err.Error()}
	}
	result.Message = clipped(result.Message)
	text, encodeErr := json.Marshal(result)
	return errors.Join(err, encodeErr, os.WriteFile(c.ReportFile, text, 0o600))
}

// pause reports whether to go on.
func pause(ctx context.Context, duration time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(duration):
		return true
	}
}

// persist tries something each second, and returns its last error when patience runs out.
func persist(ctx context.Context, patience time.Duration, try func() error) error {
	for start := time.Now(); ; {
		if err := try(); err == nil || time.Since(start) >= patience || !pause(ctx, time.Second) {
			return err
		}
	}
}

// Copy lets this program run in an image that lacks it.
type Copy struct {
	Target string `arg:"" help:"The file to write."`
}

// Do copies it.
func (c *Copy) Do(context.Context) error {
	program, err := os.ReadFile("/proc/self/exe")
	if err != nil {
		return fmt.Errorf("cannot read this program: %w", err)
	}
	return os.WriteFile(c.Target, program, 0o755) //nolint:gosec // It is a program.
}
