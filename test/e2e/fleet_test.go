//go:build e2e && bench

package e2e

import (
	"flag"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
	"github.com/functionopensearch/function-opensearch/test/kube"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

var (
	quiet     = flag.Duration("quiet", 10*time.Minute, "how long the fleet must stay quiet")
	fleetSize = flag.Int("fleet", 1000, "claims in the larger fleet")
	claimKind = compose.Kind{APIVersion: v1alpha1.APIVersion, Name: v1alpha1.KindClaim}
	xrKind    = compose.Kind{APIVersion: v1alpha1.APIVersion, Name: v1alpha1.KindCluster}
)

// TestFleet is a benchmark: it reports figures, and fails only if it cannot run.
func TestFleet(t *testing.T) {
	p := start(t)
	p.startOperator(t)
	p.installPrometheusCRDs(t)
	p.Apply(t, object.Composite(v1alpha1.KindOperator, installation.GetName(), "{repositoryURL: '"+p.charts+"'}"))
	p.ExpectReady(t, installation)
	production := object.Read("example/production/xr.yaml")[0]
	p.Apply(t, append(append([]*object.Object{object.Namespace("search-system")}, standin.ProductionSecrets("search-system")...), production)...)
	p.ExpectReady(t, production)
	t.Logf("An installation and the production example: %d open circuit breakers.", p.openBreakers())

	small := p.grow(t, 0, 50)
	large := p.grow(t, 50, *fleetSize)
	t.Logf("Time for each claim grew %.2f times.", large.Seconds()/small.Seconds())

	start := time.Now()
	p.awaitRest()
	t.Logf("The last write, and the last open circuit breaker, came within %.0f minutes of the last Ready.", time.Since(start).Minutes())
	before := p.versions()
	time.Sleep(*quiet)
	written := changed(before, p.versions())
	t.Logf("In %s of quiet: %d writes and events %q, %d open circuit breakers.", *quiet, len(written), written[:min(len(written), 10)], p.openBreakers())
	kubectl := p.installPlugin(t)
	start = time.Now()
	kubectl.Run(nil, "preview", "-A").Expect(t, 0, fmt.Sprint(*fleetSize+1, " unchanged."))
	t.Logf("Previewing the whole fleet: %.1f s.", time.Since(start).Seconds())
	t.Logf("Peak memory: the function %.0f MiB, Crossplane %.0f MiB.", p.function.MiB("VmHWM"), p.crossplane.MiB("VmHWM"))
}

// grow files claims until there are a number of them, and returns the time for each.
func (p *plane) grow(t *testing.T, from, to int) time.Duration {
	t.Helper()
	start := time.Now()
	for i := from; i < to; i++ {
		p.create(t, v1alpha1.KindClaim, fmt.Sprint("team-", i), "{}")
	}
	for i := from; i < to; i++ {
		claim := composite(v1alpha1.KindClaim, fmt.Sprint("team-", i), "{}")
		for kube.Condition(p.Get(claim), "Ready").Status != "True" {
			time.Sleep(500 * time.Millisecond)
		}
	}
	each := time.Since(start) / time.Duration(to-from)
	t.Logf("From %d to %d claims: %s for each, %d open circuit breakers, the function's peak %.0f MiB.", from, to, each.Round(time.Millisecond), p.openBreakers(), p.function.MiB("VmHWM"))
	return each
}

// resident restarts Crossplane first, so that no reading holds another's garbage.
func (p *plane) resident() float64 {
	p.crossplane.Kill()
	p.crossplane.Start()
	time.Sleep(90 * time.Second)
	return p.crossplane.MiB("VmRSS")
}

// TestUnrelated is a benchmark too. One claim that never starts makes Crossplane watch pods and Secrets.
func TestUnrelated(t *testing.T) {
	p := start(t)
	p.startOperator(t)
	p.pause("starting")
	p.Expect(t, p.create(t, v1alpha1.KindClaim, "starting", "{}"), installing, v1alpha1.ReasonWaitingForOperator)
	without := p.resident()

	p.Apply(t, object.Namespace("unrelated"))
	var env []string
	for i := range 20 {
		env = append(env, fmt.Sprintf("{name: SETTING_%d, value: %s}", i, strings.Repeat("x", 100)))
	}
	var pod *object.Object
	for i := range 5000 {
		pod = object.New("v1", "Pod", fmt.Sprint("unrelated/pod-", i), "spec: {containers: [{name: app, image: app, env: [%s]}]}", strings.Join(env, ", "))
		object.Check(p.API.Create(t.Context(), pod))
	}
	t.Logf("Crossplane with one starting claim: %.0f MiB, and %.0f MiB with 5,000 unrelated pods of %.1f kB.", without, p.resident(), float64(len(object.Must(pod.MarshalJSON())))/1000)
	for i := range 5000 {
		object.Check(p.API.Create(t.Context(), object.Secret(fmt.Sprint("unrelated/secret-", i), "value", strings.Repeat("x", 4096))))
	}
	t.Logf("With 5,000 unrelated Secrets of 4 KiB too: %.0f MiB.", p.resident())
}

func (p *plane) openBreakers() (open int) {
	for _, xr := range append(p.List(xrKind, ""), p.List(upstream.InstallationKind, "")...) {
		if kube.Condition(xr, "Responsive").Status == "False" {
			open++
		}
	}
	return open
}

// versions covers every composed resource, composite and event.
func (p *plane) versions() map[string]string {
	versions := map[string]string{}
	for _, kind := range []compose.Kind{
		claimKind, xrKind, upstream.InstallationKind, upstream.ClusterKind, compose.Secret, compose.Namespace, usageKind,
		{APIVersion: usageKind.APIVersion, Name: "ClusterUsage"},
		upstream.CertificateKind, upstream.NetworkPolicyKind, upstream.PrometheusRuleKind,
		{APIVersion: "v1", Name: "Event"},
	} {
		for _, o := range p.List(kind, "") {
			versions[strings.TrimSpace(kube.Describe(o)+" "+object.Text(o, "reason"))] = o.GetResourceVersion()
		}
	}
	return versions
}

func changed(before, after map[string]string) []string {
	var ids []string
	for id, version := range after {
		if before[id] != version {
			ids = append(ids, id)
		}
	}
	return ids
}
