//go:build live

package live

import (
	"errors"
	"regexp"
	"testing"
	"time"

	"github.com/functionopensearch/function-opensearch/internal/upstream"
	"github.com/functionopensearch/function-opensearch/test/kube"
	"github.com/functionopensearch/function-opensearch/test/object"
)

// testSpeed is a benchmark: it reports figures, and fails only as any scenario would.
func (s *suite) testSpeed(t *testing.T) {
	ours := s.sharedClaim(t)
	defer ours.audit(t)
	creationFloor := ours.ownStarts(t)
	plain := s.startPlain(t, "plain", plainSpec(s.Get(ours.operated())))
	restart := ours.change(t, awkwardSettings)
	restartFloor := ours.ownStarts(t)

	start, edit := time.Now(), plain.operated()
	edit.Object["spec"] = plainSpec(s.Get(ours.operated()))
	s.Apply(t, edit)
	s.Eventually(t, func() error { return kube.Present(plain.watcher.nodes().fault != "", edit) })
	plain.awaitNodes(t)

	report := func(what string, ours, plain, floor time.Duration, target float64) {
		t.Logf("%s: %.0f s against %.0f s, which is %.2f (target %.1f). OpenSearch's own starts took %.0f s of ours.", what, ours.Seconds(), plain.Seconds(), ours.Seconds()/plain.Seconds(), target, floor.Seconds())
	}
	report("To lasting Ready", ours.creation, plain.creation, creationFloor, 0.5)
	report("A rolling restart", restart, time.Since(start), restartFloor, 0.6)
}

// plainSpec is a cluster of ours as the operator would run it by default.
func plainSpec(ours *object.Object) any {
	pools, _ := object.At(ours, "spec.nodePools").([]any)
	for _, pool := range pools {
		fields, _ := pool.(map[string]any)
		delete(fields, "probes")
		delete(fields, "annotations")
	}
	return ours.Object["spec"]
}

// startPlain starts a cluster that no composite made, for one scenario.
func (s *suite) startPlain(t *testing.T, purpose string, spec any) *cluster {
	t.Helper()
	c := s.newCluster(purpose)
	t.Cleanup(c.remove)
	c.watcher = c.watch()
	start, plain := time.Now(), c.operated()
	plain.Object["spec"] = spec
	s.Apply(t, object.Namespace(c.namespace), plain)
	c.awaitNodes(t)
	c.creation = time.Since(start)
	return c
}

// awaitNodes is for a cluster whose status is not ours to trust.
func (c *cluster) awaitNodes(t *testing.T) {
	t.Helper()
	c.Eventually(t, func() error {
		if fault := c.watcher.nodes().fault; fault != "" {
			return errors.New(fault)
		}
		return nil
	})
}

var started = regexp.MustCompile(`(?m)^(\S+) .*\] started\s*$`)

// ownStarts adds up, over the nodes, the time from the container's start to
// OpenSearch's word that it has started. They start one after another.
func (c *cluster) ownStarts(t *testing.T) time.Duration {
	t.Helper()
	var total time.Duration
	for pod := range c.watcher.nodes().pods {
		from := object.Text(c.Get(kube.Ref(upstream.PodKind, c.namespace+"/"+pod)), "status.containerStatuses.0.state.running.startedAt")
		line := started.FindStringSubmatch(c.logOf(pod))
		if line == nil {
			t.Fatalf("the log of %s does not say that it started", pod)
		}
		total += object.Must(time.Parse(time.RFC3339, line[1])).Sub(object.Must(time.Parse(time.RFC3339, from)))
	}
	return total
}
