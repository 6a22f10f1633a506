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
	taken := sync.OnceValue(func() holders { return p.earlierHolders(ctx) })
	for i, v := range verdicts {
		if !v.Has(Create) && !v.Has(Adopt) || v.cluster.Name == "" {
			continue
		}
		switch other, found := taken()[v.cluster]; {
		case !found || other == v.ref:
		case slices.ContainsFunc(pruned, func(o *manifest.Object) bool { return manifest.Ref(o) == other }):
			verdicts[i] = verdictOn(v.ref)
			verdicts[i].say(Unknown, fmt.Sprintf("cannot tell, since it must fit any volumes that %s leaves; delete that first, and preview against the cluster", other))
		default:
			verdicts[i] = verdictOn(v.ref).refused(compose.Problems{{Path: "spec.name", Detail: fmt.Sprintf("%s also asks for %s; choose another name", other, v.cluster)}})
			continue
		}
		taken()[v.cluster] = v.ref
	}
}

// earlierHolders is for files, which may have a claim without its cluster. In a Kubernetes cluster, the composer finds the cluster itself.
func (p *Previewer) earlierHolders(ctx context.Context) holders {
	taken := holders{}
	if p.World.Remote() {
		return taken
	}
	stored, _ := Stored(ctx, p.World, "")
	for _, o := range stored {
		want, _ := model.Read(wire.Request((&world.Call{XR: manifest.Composite(o)}).Message(nil)))
		if want.Identified() {
			taken[want.ClusterRef()] = manifest.Ref(o)
		}
	}
	return taken
}
