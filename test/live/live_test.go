//go:build live

// Package live runs scenarios on the Kubernetes cluster that KUBECONFIG names,
// with the packages and an operator installed, and nothing played.
package live

import (
	"context"
	"crypto/rand"
	"flag"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/config"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/functionopensearch/function-opensearch/test/kube"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/plugin"
)

var (
	store    = flag.String("store", "", "URL of an S3 store, with the bucket as its path; the keys are AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY")
	previous = flag.String("previous", "", "the function package of an earlier release, from another repository than the installed one")
	listen   = flag.String("listen", "", "an IPv4 address of this machine that pods can reach, for an OpenID Connect provider")
	more     = flag.String("spec", "{}", "YAML to merge into every cluster's spec, such as a StorageClass")
	verbose  = flag.Bool("history", false, "log each status, even of a scenario that passes")
	keep     = flag.Bool("keep", false, "leave what was created, to look at")
)

type suite struct {
	kube.Client

	config    *rest.Config
	clientset *kubernetes.Clientset
	plugin    plugin.Plugin
	// run makes names unique.
	run string

	// claim is shared, and made by the first scenario that asks.
	claim *cluster
	// t outlives it.
	t        *testing.T
	removals sync.WaitGroup
}

// TestLive runs two scenarios at once. Those of a group share their clusters.
func TestLive(t *testing.T) {
	log.SetLogger(logr.Discard())
	restConfig, err := config.GetConfig()
	if err != nil {
		t.Fatalf("Set KUBECONFIG to a cluster that has the packages and an operator: %v", err)
	}
	restConfig.QPS, restConfig.WarningHandler = -1, rest.NoWarnings{}
	s := &suite{
		Client: kube.Client{API: object.Must(client.New(restConfig, client.Options{})), Patience: 12 * time.Minute},
		config: restConfig, clientset: kubernetes.NewForConfigOrDie(restConfig), run: strings.ToLower(rand.Text()[:5]), t: t, plugin: plugin.Install(t),
	}
	if _, err := s.Read(packagedComposition); err != nil {
		t.Fatalf("The packages are not installed, or cannot be reached: %v", err)
	}

	t.Cleanup(s.removals.Wait)

	t.Run("soak", s.testSoak)
	t.Run("recovery", s.testRecovery)
	t.Run("examples", func(t *testing.T) {
		for name, scenario := range map[string]func(*testing.T){"product-search": s.testProductSearch, "logs": s.testLogs} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				scenario(t)
			})
		}
	})
	// Nothing else may start while this one measures. It leaves its claim to the next.
	t.Run("speed", s.testSpeed)
	var claim sync.WaitGroup
	defer claim.Wait()
	claim.Go(func() { t.Run("claim", s.testClaim) })
	t.Run("plans", s.testPlans)
	t.Run("others", func(t *testing.T) {
		// These take the claim's place, so that both sides end at about the same time.
		var last sync.WaitGroup
		defer last.Wait()
		last.Go(func() {
			claim.Wait()
			s.testComposite(t)
			t.Run("function-upgrade", s.testFunctionUpgrade)
		})
		t.Run("adoption", s.testAdoption)
		t.Run("quota", s.testQuota)
		s.testProduction(t)
	})
}

func (s *suite) testClaim(t *testing.T) {
	c := func(scenario func(*cluster, *testing.T)) func(*testing.T) { return on(s.sharedClaim, scenario) }
	t.Run("ready", c((*cluster).testReady))
	t.Run("application", c((*cluster).testApplication))
	t.Run("request", c((*cluster).testRequest))
	t.Run("preview", c((*cluster).testPreview))
	t.Run("settings", c((*cluster).testSettings))
	t.Run("trial", c((*cluster).testTrial))
	t.Run("undo", c((*cluster).testUndo))
	t.Run("full-disks", c((*cluster).testFullDisks))
	t.Run("held-edit", c((*cluster).testHeldEdit))
	t.Run("taken-role", c((*cluster).testTakenRole))
	t.Run("admin-password", c((*cluster).testAdminPassword))
	t.Run("one-pod-killed", c((*cluster).testOnePodKilled))
	t.Run("all-pods-killed", c((*cluster).testAllPodsKilled))
	t.Run("re-attach", c((*cluster).testReattach))
	t.Run("deleted-by-hand", c((*cluster).testDeletedByHand))
	t.Run("operators-ca", c((*cluster).testOperatorsCA))
	t.Run("stuck-scale-up", c((*cluster).testStuckScaleUp))
	t.Run("drain", c((*cluster).testDrain))
	t.Run("drain-during-restart", c((*cluster).testDrainDuringRestart))
	t.Run("scale-up", c((*cluster).testScaleUp))
	t.Run("new-pool", c((*cluster).testNewPool))
	t.Run("pool-again", c((*cluster).testPoolAgain))
	t.Run("larger-disk", c((*cluster).testLargerDisk))
	s.claim.remove()
}

// on runs a scenario on a shared cluster, under its watcher and writer.
func on(shared func(*testing.T) *cluster, scenario func(*cluster, *testing.T)) func(*testing.T) {
	return func(t *testing.T) {
		c := shared(t)
		defer c.audit(t)
		scenario(c, t)
	}
}

// temporary creates objects that go when a test ends.
func (s *suite) temporary(t *testing.T, objects ...*object.Object) {
	t.Helper()
	s.Apply(t, objects...)
	t.Cleanup(func() { s.discard(objects...) })
}

// discard is for clean-up, which must go on after a failure.
func (s *suite) discard(objects ...*object.Object) {
	for _, o := range objects {
		for start := time.Now(); !*keep && time.Since(start) < 3*time.Minute; time.Sleep(time.Second) {
			if err := s.API.Delete(context.Background(), o.DeepCopy()); err != nil && client.IgnoreNotFound(err) == nil {
				break
			}
		}
		if !*keep && s.Get(o) != nil {
			s.t.Errorf("%s could not be removed", kube.Describe(o))
		}
	}
}

func (s *suite) namespace(purpose string) string { return "opensearch-live-" + s.run + "-" + purpose }
