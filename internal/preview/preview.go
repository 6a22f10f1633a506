// Package preview says what applying claims would do. It calls the composers in its own process, and changes nothing.
package preview

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/composers"
	"github.com/functionopensearch/function-opensearch/internal/manifest"
	"github.com/functionopensearch/function-opensearch/internal/tree"
	"github.com/functionopensearch/function-opensearch/internal/world"
)

// atOnce is how many claims wait for the API server together.
const atOnce = 16

// Previewer is for one run.
type Previewer struct {
	// World is what exists, and Beside the other objects that are applied with the claims.
	World  world.World
	Beside world.Files
	// Inputs take the place of the platform's: an Input, or a Composition for each kind.
	Inputs []*manifest.Object

	// held has the input in each object that holds one.
	held      sync.Map
	unchecked sync.Map
}

// Report is the answer for all claims, in their order.
type Report struct {
	Claims []Verdict `json:"claims"`
	// Unchecked lists what could not be read.
	Unchecked []string `json:"unchecked,omitempty"`
}

// Run takes claims and composites that have their namespaces: those that are applied, and those that are deleted.
func (p *Previewer) Run(ctx context.Context, applied []*manifest.Object, pruned ...*manifest.Object) (Report, error) {
	report := Report{Claims: make([]Verdict, len(applied)+len(pruned))}
	err := p.each(ctx, applied, pruned, func(i int, s *subject) (err error) {
		report.Claims[i], err = p.judge(ctx, s)
		return err
	})
	p.refuseRivals(ctx, report.Claims, pruned)
	for what := range p.unchecked.Range {
		report.Unchecked = append(report.Unchecked, fmt.Sprint(what))
	}
	slices.Sort(report.Unchecked)
	return report, err
}

func (p *Previewer) each(ctx context.Context, applied, pruned []*manifest.Object, visit func(int, *subject) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for i, o := range slices.Concat(applied, pruned) {
		group.Go(func() error {
			s, err := p.subjectOf(ctx, o, i >= len(applied))
			if err == nil {
				err = visit(i, s)
			}
			if err != nil {
				return fmt.Errorf("cannot preview %s: %w", manifest.Ref(o), err)
			}
			return nil
		})
	}
	return group.Wait()
}

func (p *Previewer) judge(ctx context.Context, s *subject) (Verdict, error) {
	call := &world.Call{XR: s.xr, Composed: s.composed, Partial: s.partial}
	verdict := p.ask(ctx, s, call)
	if len(call.Forbidden) > 0 && !call.Partial {
		call.Partial = true
		verdict = p.ask(ctx, s, call)
	}
	for _, ref := range call.Forbidden {
		if ref != compose.KubeSystem {
			p.unchecked.Store(uncheckedFor(ref.Kind), true)
		}
	}
	if s.guessed && s.isCluster() {
		p.unchecked.Store("the platform's input", true)
	}
	if s.assumed && s.inferred {
		p.unchecked.Store("the input that the earlier claims ran under, which is taken to be the same; add it to --observed", true)
	}
	if !p.World.Remote() {
		if everything, _ := world.Get(ctx, p.World, compose.KubeSystem); everything == nil {
			p.unchecked.Store("objects that the files do not have, such as Secrets and StorageClasses", true)
		}
	}
	return verdict, call.Err
}

func (p *Previewer) ask(ctx context.Context, s *subject, call *world.Call) Verdict {
	after := p.Beside.Over(p.World)
	look := call.Look(ctx, after, call.Message(s.input))
	if !s.isCluster() {
		return s.installationVerdict(look, composers.For(look.XR)(look))
	}
	earlier := look
	if s.earlierInput != s.input || after != p.World {
		earlier = call.Look(ctx, p.World, call.Message(s.earlierInput))
	}
	outlook := cluster.Foresee(look, earlier, s.guessed)
	if s.pruned {
		return s.deletionVerdict(outlook.Want)
	}
	return s.clusterVerdict(outlook)
}

func (s *subject) installationVerdict(look *compose.Request, result compose.Result) Verdict {
	v := s.verdict()
	switch {
	case s.pruned:
		v.say(Delete, "is deleted")
	case len(result.Problems) > 0:
		return v.refused(result.Problems)
	case s.stored == nil && len(s.composed) == 0:
		v.say(Create, "is created")
	case s.stored == nil:
		v.say(Unknown, "is accepted, but there is no earlier spec to compare it with")
	default:
		v.Changes = tree.Diff("spec", ownSpec(s.stored.Object), look.Spec)
		if slices.ContainsFunc(v.Changes, func(c tree.Change) bool { return c.Path == "spec.version" && c.After != "" }) {
			v.say(Restart, "upgrades the operator, which restarts the nodes of every cluster")
		}
	}
	return v.concluded()
}

func uncheckedFor(kind compose.Kind) string {
	switch kind.Name {
	case "CustomResourceDefinition", "CompositeResourceDefinition":
		return "that the CRDs are installed"
	case "StorageClass":
		return "that a StorageClass exists and lets disks grow"
	case v1alpha1.KindOperator:
		return "the operator's version and state"
	}
	return "each " + kind.Name
}

// Stored lists the claims, the instances and, with no namespace, the XRs that have no claim.
func Stored(ctx context.Context, w world.World, namespace string) (stored []*manifest.Object, err error) {
	kinds, found := []string{v1alpha1.KindClaim, v1alpha1.KindInstance}, map[string]*manifest.Object{}
	if namespace == "" {
		kinds = append(kinds, v1alpha1.KindCluster)
	}
	for _, kind := range kinds {
		objects, err := w.Find(ctx, compose.Kind{APIVersion: v1alpha1.APIVersion, Name: kind}.Matching(namespace, nil))
		if err != nil {
			return nil, fmt.Errorf("cannot list each %s: %w", kind, err)
		}
		for _, o := range objects {
			if !manifest.IsClaimed(o.Object) {
				found[o.GetNamespace()+"/"+o.GetName()+" "+kind] = o.Object
			}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(found)) {
		stored = append(stored, found[id])
	}
	return stored, nil
}
