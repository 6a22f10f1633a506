package wire

import (
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
)

// A TTL is the longest that Crossplane waits between reconciles, give or take a tenth.
const (
	ttlEager    = time.Second
	ttlChanging = 5 * time.Second
	// A pulse lasts five minutes. With none, a breaker can stay open for good.
	ttlPulsing   = 8 * time.Second
	ttlThrottled = 30 * time.Second
	ttlUnwatched = time.Minute
	ttlFailed    = 5 * time.Minute
	// Each reconcile applies every resource again, and all that could need one at rest is watched.
	ttlResting = time.Hour
)

func ttlOf(req *fnv1.RunFunctionRequest, result compose.Result) time.Duration {
	switch {
	case result.Eager:
		return ttlEager
	case result.Summary.Phase == v1alpha1.PhaseInstalling:
		return ttlChanging
	case result.Pulsing:
		return ttlPulsing
	case compose.Throttled(Object(req.GetObserved().GetComposite().GetResource())):
		return ttlThrottled
	case !watches(req, result):
		return ttlUnwatched
	case result.Summary.Failed:
		return ttlFailed
	}
	return ttlResting
}
