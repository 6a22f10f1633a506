package wire

import (
	"sync"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/functionopensearch/function-opensearch/internal/compose"
)

const (
	// pollSpacing allows five polls a second, over all composites.
	pollSpacing = 200 * time.Millisecond
	// stalledAfter is how long a message must stand for its composite to give way to others.
	stalledAfter = 5 * time.Minute
)

// Pacer lengthens short TTLs while many composites have one. Each poll applies every resource
// again, so hundreds at five seconds would leave the API server no time for the operator that
// they wait for. Events still reconcile at once. The zero value is ready.
type Pacer struct {
	mutex   sync.Mutex
	polling map[compose.Ref]poller
}

type poller struct {
	message string
	// forgotten covers a composite that is deleted, or that another replica answers.
	stalled, forgotten time.Time
}

// Pace changes only the TTL of a response.
func (p *Pacer) Pace(xr compose.Ref, result compose.Result, rsp *fnv1.RunFunctionResponse, now time.Time) {
	// Neither is a poll: the next call is due at once, and brings progress.
	if result.Pending || result.Eager {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	ttl, own := rsp.GetMeta().GetTtl().AsDuration(), p.polling[xr]
	if delete(p.polling, xr); ttl == 0 || ttl > ttlThrottled {
		return
	}
	if own.stalled.IsZero() || own.message != result.Summary.Message {
		own.message, own.stalled = result.Summary.Message, now.Add(stalledAfter)
	}
	turns := 1
	for ref, other := range p.polling {
		if now.After(other.forgotten) {
			delete(p.polling, ref)
		} else if now.After(own.stalled) || !now.After(other.stalled) {
			turns++
		}
	}
	ttl = max(ttl, time.Duration(turns)*pollSpacing)
	rsp.Meta.Ttl, own.forgotten = durationpb.New(ttl), now.Add(ttl+stalledAfter)
	if p.polling == nil {
		p.polling = map[compose.Ref]poller{}
	}
	p.polling[xr] = own
}
