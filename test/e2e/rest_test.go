//go:build e2e && bench

package e2e

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	"k8s.io/client-go/kubernetes"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/test/object"
)

var (
	window   = flag.Duration("window", 66*time.Minute, "how long to count requests; at least the longest TTL and a tenth")
	flagsFor = flag.String("crossplane", "", "more flags for Crossplane, such as --poll-interval=10m")
)

// TestRest is a benchmark of what a resting production claim asks of the API server.
func TestRest(t *testing.T) {
	const claims = 20
	p := start(t, strings.Fields(*flagsFor)...)
	p.startOperator(t)
	p.installPrometheusCRDs(t)
	p.Apply(t, object.Composite(v1alpha1.KindOperator, installation.GetName(), "{repositoryURL: '"+p.charts+"'}"))
	p.ExpectReady(t, installation)
	p.awaitRest()
	idle := p.requestsPerMinute(3 * time.Minute)

	for i := range claims {
		p.running(t, v1alpha1.KindClaim, fmt.Sprint("team-", i), "{profile: production}")
	}
	p.awaitRest()
	rates, total := p.requestsPerMinute(*window), 0.0
	for request := range rates {
		rates[request] = max(0, rates[request]-idle[request]) / claims
		total += rates[request]
	}
	t.Logf("Over %s: %.2f requests a minute for each of %d resting production claims, with %d open circuit breakers.", *window, total, claims, p.openBreakers())
	for _, request := range slices.SortedFunc(maps.Keys(rates), func(a, b string) int { return cmp.Compare(rates[b], rates[a]) }) {
		if rates[request] >= 0.01 {
			t.Logf("%6.2f %s", rates[request], request)
		}
	}
}

// awaitRest returns once a minute has passed with no write. An open circuit breaker gets one every few seconds.
func (p *plane) awaitRest() {
	for last, now := (map[string]string{}), p.versions(); changed(last, now) != nil; last, now = now, p.versions() {
		time.Sleep(time.Minute)
	}
}

// requestsPerMinute is by verb and resource, from the API server's own count.
func (p *plane) requestsPerMinute(over time.Duration) map[string]float64 {
	before := p.requests()
	time.Sleep(over)
	rates := p.requests()
	for request, count := range rates {
		rates[request] = (count - before[request]) / over.Minutes()
	}
	return rates
}

func (p *plane) requests() map[string]float64 {
	text := object.Must(kubernetes.NewForConfigOrDie(p.config).RESTClient().Get().AbsPath("/metrics").DoRaw(p.t.Context()))
	parser, counts := expfmt.NewTextParser(model.UTF8Validation), map[string]float64{}
	for _, metric := range object.Must(parser.TextToMetricFamilies(bytes.NewReader(text)))["apiserver_request_total"].GetMetric() {
		labels := map[string]string{}
		for _, label := range metric.GetLabel() {
			labels[label.GetName()] = label.GetValue()
		}
		// A watch is one for each kind, however many clusters there are.
		if labels["verb"] != "WATCH" {
			counts[strings.TrimSpace(labels["verb"]+" "+labels["resource"]+" "+labels["subresource"])] += metric.GetCounter().GetValue()
		}
	}
	return counts
}
