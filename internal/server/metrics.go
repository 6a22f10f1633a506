package server

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/schema"
)

// Metrics counts calls. No label holds a composite's name, so their number does
// not grow with the fleet.
type Metrics struct {
	registry        *prometheus.Registry
	calls, refusals *prometheus.CounterVec
	latency         *prometheus.HistogramVec
	panics          prometheus.Counter
}

// NewMetrics returns metrics with a registry of their own.
func NewMetrics() *Metrics {
	const prefix = "function_opensearch_"
	m := &Metrics{
		registry: prometheus.NewRegistry(),
		calls:    prometheus.NewCounterVec(prometheus.CounterOpts{Name: prefix + "calls_total", Help: "Calls, by the phase that they reported."}, []string{"kind", "phase"}),
		refusals: prometheus.NewCounterVec(prometheus.CounterOpts{Name: prefix + "refusals_total", Help: "Calls that refused a spec, by the field at fault."}, []string{"kind", "reason"}),
		latency: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: prefix + "call_duration_seconds", Help: "Time to answer a call.", Buckets: prometheus.ExponentialBuckets(0.00025, 2, 12),
		}, []string{"kind"}),
		panics: prometheus.NewCounter(prometheus.CounterOpts{Name: prefix + "panics_total", Help: "Calls that hit a bug."}),
	}
	m.registry.MustRegister(m.calls, m.refusals, m.latency, m.panics, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return m
}

// Handler serves the metrics.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}

// Panicked counts a call that hit a bug.
func (m *Metrics) Panicked() { m.panics.Inc() }

// Answered counts a call.
func (m *Metrics) Answered(kind string, result compose.Result, took time.Duration) {
	phase := string(result.Summary.Phase)
	if result.Pending {
		phase = "Fetching"
	}
	m.calls.WithLabelValues(kind, phase).Inc()
	m.latency.WithLabelValues(kind).Observe(took.Seconds())

	var counted []string
	for _, problem := range result.Problems {
		if reason := fieldOf(problem.Path); !slices.Contains(counted, reason) {
			counted = append(counted, reason)
			m.refusals.WithLabelValues(kind, reason).Inc()
		}
	}
}

// fieldOf cuts a path down to a fixed set of values.
func fieldOf(path string) string {
	parts := strings.FieldsFunc(path, func(r rune) bool { return r == '.' || r == '[' })
	known := func(s *schema.Schema) bool { return s.Properties[parts[1]] != nil }
	switch {
	case len(parts) > 0 && parts[0] == "input":
		return "input"
	case len(parts) > 1 && parts[0] == "spec" && slices.ContainsFunc([]*schema.Schema{schema.Cluster, schema.Operator, schema.Bootstrap}, known):
		return "spec." + parts[1]
	}
	return "other"
}
