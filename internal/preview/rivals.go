package preview

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/manifest"
	"github.com/functionopensearch/function-opensearch/internal/wire"
	"github.com/functionopensearch/function-opensearch/internal/world"
)

// holders has the claim or composite that asks for each OpenSearchCluster.
type holders map[compose.Ref]compose.Ref

// refuseRivals finds claims that each would be accepted alone.
func (p *Previewer) refuseRivals(ctx context.Context, verdicts []Verdict, pruned []*manifest.Object) {
	taken := sync.OnceValue(func() holders { return p.earlierHolders(ctx, pruned) })
	for i, v := range verdicts {
		if !v.Has(Create) && !v.Has(Adopt) || v.cluster.Name == "" {
			continue
		}
		if other, found := taken()[v.cluster]; !found {
			taken()[v.cluster] = v.ref
		} else if other != v.ref {
			verdicts[i] = verdictOn(v.ref).refused(compose.Problems{{Path: "spec.name", Detail: fmt.Sprintf("%s also asks for %s; choose another name", other, v.cluster)}})
		}
	}
}

// earlierHolders is for files, which may have a claim without its cluster. In a Kubernetes cluster, the composer finds the cluster itself.
func (p *Previewer) earlierHolders(ctx context.Context, pruned []*manifest.Object) holders {
	taken := holders{}
	if p.World.Remote() {
		return taken
	}
	stored, _ := Stored(ctx, p.World, "")
	for _, o := range stored {
		want, _ := model.Read(wire.Request((&world.Call{XR: manifest.Composite(o)}).Message(nil)))
		if want.Identified() && !slices.Contains(pruned, o) {
			taken[want.ClusterRef()] = manifest.Ref(o)
		}
	}
	return taken
}
