package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/importer"
	"github.com/functionopensearch/function-opensearch/internal/manifest"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
	"github.com/functionopensearch/function-opensearch/internal/world"
)

type importOptions struct {
	*session

	files               []string
	input, kind, output string
}

func importCommand(s *session) *cobra.Command {
	o := &importOptions{session: s}
	c := &cobra.Command{
		Use: "import (NAME | -f FILE|DIR|-)", Short: "Write the shortest claim that adopts an OpenSearchCluster", Args: cobra.MaximumNArgs(1),
		Long: `Write the shortest claim that adopts an OpenSearchCluster of either API group. It changes nothing.
Each field that cannot be carried over is listed on standard error, with its value and what to do.

The exit code is 0 if the claim can be applied, 1 if something must be done first, or 2 for an error.`,
		Example: `  kubectl opensearch import search -n shop > search.yaml
  kubectl opensearch import -f cluster.yaml`,
		RunE: func(c *cobra.Command, args []string) error { return o.run(c.Context(), args) },
	}
	f := c.Flags()
	f.StringSliceVarP(&o.files, "filename", "f", nil, "Files with OpenSearchClusters, in place of a cluster.")
	f.StringVar(&o.input, "input", "", "A platform's file or Composition, in place of the one that is installed.")
	f.StringVar(&o.kind, "kind", "claim", "What to write: claim or instance.")
	f.StringVarP(&o.output, "output", "o", "yaml", "One of yaml or json. JSON has the lists too.")
	return c
}

func (o *importOptions) run(ctx context.Context, args []string) (err error) {
	if err := errors.Join(oneOf("output", o.output, "yaml", "json"), oneOf("kind", o.kind, "claim", "instance")); err != nil {
		return err
	}
	i, xrKind := importer.Importer{Kind: v1alpha1.KindClaim}, v1alpha1.KindCluster
	if o.kind == "instance" {
		i.Kind, xrKind = v1alpha1.KindInstance, v1alpha1.KindInstance
	}
	var clusters []*manifest.Object
	switch {
	case len(args) == 1 && len(o.files) == 0:
		i.World, clusters, err = o.fromCluster(ctx, args[0])
	case len(args) == 0 && len(o.files) > 0:
		i.World, clusters, err = o.fromFiles()
	default:
		err = errors.New("name either an OpenSearchCluster, or a file with -f")
	}
	if err != nil {
		return err
	}
	if i.Input, err = o.findInput(ctx, i.World, xrKind); err != nil {
		return err
	}
	results := make([]importer.Result, len(clusters))
	for n, cluster := range clusters {
		if results[n], err = i.Import(ctx, cluster); err != nil {
			return err
		}
	}
	if err := o.tell(results); err != nil {
		return err
	}
	if slices.ContainsFunc(results, func(r importer.Result) bool { return !r.Complete() }) {
		return errNo
	}
	return nil
}

func (o *importOptions) fromCluster(ctx context.Context, name string) (world.World, []*manifest.Object, error) {
	_, w, err := o.connect(", or name a file with -f")
	if err != nil {
		return nil, nil, err
	}
	for _, kind := range []compose.Kind{upstream.ClusterKind, upstream.LegacyClusterKind} {
		if found, err := world.Get(ctx, w, kind.Named(o.namespace(), name)); found != nil || err != nil {
			return w, []*manifest.Object{found.Plain()}, err
		}
	}
	return nil, nil, fmt.Errorf("there is no %s in either API group; check the name and the namespace", upstream.ClusterKind.Named(o.namespace(), name))
}

func (o *importOptions) fromFiles() (_ world.World, clusters []*manifest.Object, _ error) {
	files, err := manifest.ReadPaths(o.files, false, o.In)
	if err != nil {
		return nil, nil, err
	}
	var others []*manifest.Object
	namespace := o.namespace()
	for _, file := range files {
		for _, object := range file.Objects {
			if !importer.IsCluster(object) {
				others = append(others, object)
				continue
			}
			if err := o.place(object, namespace, file.Path); err != nil {
				return nil, nil, err
			}
			clusters = append(clusters, object)
		}
	}
	if len(clusters) == 0 {
		return nil, nil, fmt.Errorf("%s has no %s of %s or %s", strings.Join(o.files, ", "), upstream.ClusterKind.Name, upstream.ClusterKind.APIVersion, upstream.LegacyClusterKind.APIVersion)
	}
	w, err := world.NewFiles(others, namespace)
	return w, clusters, err
}

func (o *importOptions) findInput(ctx context.Context, w world.World, kind string) (*world.Object, error) {
	holders, err := o.readInput(o.input)
	if err != nil {
		return nil, err
	}
	if len(holders) > 0 {
		holder, err := world.HolderAmong(holders, kind)
		if err != nil {
			return nil, err
		}
		return world.Wrap(world.InputIn(holder)), nil
	}
	holder, err := world.InputHolder(ctx, w, kind, world.Choice{})
	if holder != nil {
		return world.Wrap(world.InputIn(holder.Object)), nil
	}
	if w.Remote() {
		o.note("Not checked: the platform's input, whose defaults may differ from the cluster's values. If you have its file, pass it as --input.")
	}
	return nil, err
}

func (o *importOptions) tell(results []importer.Result) error {
	if o.output == "json" {
		return o.printJSON(results)
	}
	for _, result := range results {
		if err := o.printYAML(result.Claim); err != nil {
			return err
		}
		o.note(result.Notes())
	}
	return nil
}
