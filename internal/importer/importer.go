// Package importer turns an OpenSearchCluster into the shortest claim that adopts it. It
// proposes a spec, and asks the function itself what is allowed and what can be left out.
package importer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster"
	"github.com/functionopensearch/function-opensearch/internal/cluster/adopt"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/manifest"
	"github.com/functionopensearch/function-opensearch/internal/tree"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
	"github.com/functionopensearch/function-opensearch/internal/wire"
	"github.com/functionopensearch/function-opensearch/internal/world"
)

// Importer is for one run.
type Importer struct {
	World world.World
	// Kind is a claim's or an instance's.
	Kind string
	// Input is nil for a platform that has none.
	Input *world.Object
}

// Result is a claim, and what has to be done before it is accepted.
type Result struct {
	Claim *manifest.Object `json:"claim"`
	// Left are the fields that cannot be carried over.
	Left []Field `json:"left,omitempty"`
	// Obstacles are the other causes for which the claim would be refused.
	Obstacles []string `json:"obstacles,omitempty"`
	// Additions are what adoption sets that the cluster now leaves to the operator.
	Additions []tree.Change `json:"additions,omitempty"`
}

// Field is one of the operator's.
type Field struct {
	Path string `json:"path"`
	// Value shows no secret.
	Value  string `json:"value"`
	Advice string `json:"advice"`
}

// Complete reports whether the claim can be applied as things are.
func (r Result) Complete() bool { return len(r.Left)+len(r.Obstacles) == 0 }

// IsCluster reports whether an object is an OpenSearchCluster of either group.
func IsCluster(o *manifest.Object) bool {
	return o.GetKind() == upstream.ClusterKind.Name && slices.Contains([]string{upstream.ClusterKind.APIVersion, upstream.LegacyClusterKind.APIVersion}, o.GetAPIVersion())
}

// attempt is one cluster's import.
type attempt struct {
	Importer

	existing compose.Ref
	spec     map[string]any
	err      error
}

// Import takes a cluster that has its namespace.
func (i Importer) Import(ctx context.Context, existing *manifest.Object) (Result, error) {
	if owner := manifest.Annotation(existing, compose.OwnerAnnotation); owner != "" && len(existing.GetOwnerReferences()) > 0 {
		return Result{}, fmt.Errorf("%s belongs to %s already", manifest.Ref(existing), owner)
	}
	legacy := existing.GetAPIVersion() == upstream.LegacyClusterKind.APIVersion
	existing, err := normalized(existing)
	if err != nil {
		return Result{}, err
	}
	files, err := world.NewFiles([]*manifest.Object{existing}, existing.GetNamespace())
	if err != nil {
		return Result{}, err
	}
	i.World = files.Over(i.World)
	a := &attempt{Importer: i, existing: manifest.Ref(existing), spec: model.Recast[map[string]any](translate(wire.Object(world.Wrap(existing).Message())))}

	refusals := a.dropRefused(ctx)
	a.shorten(ctx)
	last := a.try(ctx, a.Kind, a.Input)
	result := Result{Claim: a.composite(a.Kind), Additions: last.Additions()}
	for _, d := range last.Differences() {
		result.Left = append(result.Left, Field{d.Path, d.Value, adviceFor(d, refusals)})
	}
	for _, p := range last.Problems {
		result.Obstacles = append(result.Obstacles, p.String())
	}
	if legacy && !slices.ContainsFunc(result.Obstacles, func(text string) bool { return strings.Contains(text, "legacy group") }) {
		result.Obstacles = append(result.Obstacles, "apiVersion: opensearch.opster.io is the legacy group; let operator 3.0 copy the cluster to opensearch.org, and then delete the legacy object")
	}
	return result, a.err
}

func (a *attempt) composite(kind string) *manifest.Object {
	o := &manifest.Object{Object: map[string]any{"apiVersion": v1alpha1.APIVersion, "kind": kind, "spec": a.spec}}
	o.SetName(a.existing.Name)
	o.SetNamespace(a.existing.Namespace)
	return o
}

func (a *attempt) try(ctx context.Context, kind string, input *world.Object) cluster.Adoption {
	xr := manifest.Composite(a.composite(kind))
	if spec, _ := xr.Object["spec"].(map[string]any); kind == v1alpha1.KindCluster {
		spec["namespace"] = a.existing.Namespace
	}
	call := &world.Call{XR: xr, Offline: true}
	adoption := cluster.TryAdoption(call.Look(ctx, a.World, call.Message(input)))
	a.err = cmp.Or(a.err, call.Err)
	return adoption
}

func adviceFor(d adopt.Difference, refusals []refusal) string {
	for _, r := range refusals {
		// A pool's own copy of an entry is refused for the same cause.
		if r.entry == "" && strings.HasPrefix(d.Field, r.field) || r.entry != "" && (strings.HasSuffix(d.Path, "."+r.entry) || strings.Contains(d.Path, "["+r.entry+"]")) {
			return "change it there first, since a claim would be refused: " + r.String()
		}
	}
	switch {
	case d.Field == "":
		return d.Advice
	case strings.Contains(d.Value, tree.Hidden) && d.Ours == "" && !strings.HasSuffix(d.Field, ".heap"):
		return "it may hold a secret, so it is left out of the claim; if it does, " + placeForSecret(d.Field) + " there first, and if not, add it to " + d.Field
	case d.Ours != "":
		return "the nearest that " + d.Field + " gives is " + d.Ours + ", so change it to that there first"
	}
	return d.Field + " cannot say this, or would say it of every pool, so remove it there first, or give all pools the same"
}

func placeForSecret(field string) string {
	switch {
	case field == "spec.plugins":
		return "serve the file from a URL with none"
	case field == "spec.env", strings.Contains(field, ".settings[") && !strings.HasPrefix(field, "spec.dashboards."):
		return "put it in a Secret and give every pool an env entry with valueFrom"
	}
	return "remove it"
}
