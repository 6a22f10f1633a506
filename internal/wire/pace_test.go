package wire_test

import (
	"fmt"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/wire"
	"github.com/functionopensearch/function-opensearch/test/object"
)

type crowd struct {
	pacer wire.Pacer
	now   time.Time
}

func (c *crowd) ask(name string, ttl time.Duration, result compose.Result) string {
	rsp := &fnv1.RunFunctionResponse{Meta: &fnv1.ResponseMeta{Ttl: durationpb.New(ttl)}}
	c.pacer.Pace(compose.Ref{Name: name}, result, rsp, c.now)
	return rsp.GetMeta().GetTtl().AsDuration().String()
}

// round calls for each of a number of composites, and returns the TTL of the last.
func (c *crowd) round(count int, ttl time.Duration) (last string) {
	for i := range count {
		last = c.ask(fmt.Sprint(i), ttl, compose.Result{})
	}
	return last
}

func TestManyChangingCompositesShareFivePollsASecond(t *testing.T) {
	const short = 5 * time.Second
	var c crowd
	object.Equal(t, []string{c.round(25, short), c.round(25, short), c.round(1000, short), c.round(1, short)}, "[5s, 5s, 3m20s, 3m20s]")
	object.Equal(t, []string{c.ask("0", time.Second, compose.Result{Eager: true}), c.ask("failed", time.Minute, compose.Result{})}, "[1s, 1m0s]")
	object.Equal(t, []string{c.round(900, time.Hour), c.ask("new", short, compose.Result{})}, "[1h0m0s, 20.2s]")
}

func TestStalledCompositesSlowOnlyEachOther(t *testing.T) {
	const short = 5 * time.Second
	var c crowd
	for range 4 {
		c.round(100, short)
		c.now = c.now.Add(2 * time.Minute)
	}
	moved := compose.Result{Summary: v1alpha1.Summary{Message: "One node is ready."}}
	object.Equal(t, []string{c.round(100, short), c.ask("new", short, compose.Result{}), c.ask("0", short, moved)}, "[20s, 5s, 5s]")

	c.now = c.now.Add(time.Hour)
	object.Equal(t, c.ask("1", short, compose.Result{}), "5s")
}
