package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/manifest"
	"github.com/functionopensearch/function-opensearch/internal/preview"
	"github.com/functionopensearch/function-opensearch/internal/world"
)

// anyChange is for --fail-on.
const anyChange preview.Effect = "change"

type previewOptions struct {
	*session

	files, observed, failOn      []string
	input, output                string
	recursive, local, all, prune bool

	// earlier are the claims and composites in --observed.
	earlier []*manifest.Object
}

func previewCommand(s *session) *cobra.Command {
	o := &previewOptions{session: s}
	c := &cobra.Command{
		Use: "preview [-f FILE|DIR|-]", Short: "Say what applying claims would do", Args: cobra.NoArgs,
		Long: `Say what applying claims would do: nothing, apply at once, restart or drain nodes, grow disks, or be refused.
It changes nothing, and prints no secret value. With no -f, it takes the claims that are stored.

The exit code is 0, or 1 if a claim is refused or has an effect in --fail-on, or 2 for an error.`,
		Example: `  # An edit, against the current context
  kubectl opensearch preview -f catalog.yaml

  # A pull request, against the claims of its base branch, with no cluster
  kubectl opensearch preview -Rf claims --observed base/claims --prune -o markdown

  # A platform's edit, against the whole fleet
  kubectl opensearch preview -A --input platform.yaml`,
		RunE: func(c *cobra.Command, _ []string) error { return o.run(c.Context()) },
	}
	f := c.Flags()
	f.StringSliceVarP(&o.files, "filename", "f", nil, "Claims, instances or XRs. Other objects, such as Secrets, count as applied too.")
	f.BoolVarP(&o.recursive, "recursive", "R", false, "Read directories recursively.")
	f.StringSliceVar(&o.observed, "observed", nil, "What runs, in place of a cluster: kubectl's output, a render's, or the earlier claims.")
	f.BoolVar(&o.prune, "prune", false, "Take the claims in --observed that -f lacks to be deleted.")
	f.BoolVar(&o.local, "local", false, "Use no cluster, and take every claim to be new.")
	f.StringVar(&o.input, "input", "", "A platform's file or Composition, in place of the one that is installed.")
	f.BoolVarP(&o.all, "all-namespaces", "A", false, "With no -f, take the claims of every namespace, and the XRs.")
	f.StringVarP(&o.output, "output", "o", "text", "One of text, json, markdown, or yaml for the manifests.")
	f.StringSliceVar(&o.failOn, "fail-on", nil, "Effects that fail too, such as restart,drain,wait; or change for any.")
	return c
}

func (o *previewOptions) check() error {
	err := oneOf("output", o.output, "text", "json", "markdown", "yaml")
	for _, effect := range o.failOn {
		err = errors.Join(err, oneOf("fail-on", preview.Effect(effect), append([]preview.Effect{anyChange}, preview.Effects[1:]...)...))
	}
	stdin := slices.DeleteFunc(slices.Concat(o.files, o.observed, []string{o.input}), func(path string) bool { return path != manifest.Stdin })
	switch {
	case err != nil:
		return err
	case len(stdin) > 1:
		return errors.New("only one of the files can be standard input")
	case len(o.failOn) > 0 && o.output == "yaml":
		return errors.New("--fail-on needs the effects, which -o yaml does not give; use another output")
	case len(o.files) == 0 && o.input == "" && !o.all:
		return errors.New("name the claims with -f, or preview those that are stored with --input or -A")
	case o.prune && (len(o.files) == 0 || len(o.observed) == 0 || o.output == "yaml"):
		return errors.New("--prune needs -f and --observed, and an output other than yaml")
	case len(o.files) > 0 && o.all:
		return errors.New("-A is for the claims that are stored; leave out either it or -f")
	}
	return nil
}

func (o *previewOptions) run(ctx context.Context) (err error) {
	if err := o.check(); err != nil {
		return err
	}
	p, namespace := &preview.Previewer{}, o.namespace()
	if p.Inputs, err = o.readInput(o.input); err != nil {
		return err
	}
	claims, others, err := o.readClaims(namespace)
	if err != nil {
		return err
	}
	holders := p.Inputs
	if len(holders) == 0 {
		holders = slices.DeleteFunc(slices.Clone(others), func(other *manifest.Object) bool { return !world.IsInput(other) })
	}
	if len(holders) > 1 && slices.ContainsFunc(holders, world.IsInput) {
		return errors.New("the files have more than one input; name the one to use with --input")
	}
	beside, err := world.NewFiles(others, namespace)
	if err != nil {
		return err
	}
	p.Beside = *beside
	if p.World, err = o.world(namespace); err != nil {
		return err
	}
	if len(o.files) == 0 {
		if claims, err = o.stored(ctx, p.World, namespace); err != nil {
			return err
		}
	}
	if o.output == "yaml" {
		return o.render(ctx, p, claims)
	}
	return o.judge(ctx, p, claims)
}

func (o *previewOptions) judge(ctx context.Context, p *preview.Previewer, claims []*manifest.Object) error {
	applied := map[compose.Ref]bool{}
	for _, claim := range claims {
		applied[manifest.Ref(claim)] = true
	}
	absent := slices.DeleteFunc(o.earlier, func(claim *manifest.Object) bool { return applied[manifest.Ref(claim)] || len(o.files) == 0 })
	var pruned []*manifest.Object
	if o.prune {
		pruned, absent = absent, nil
	}
	report, err := p.Run(ctx, claims, pruned...)
	if err != nil {
		return err
	}
	if len(absent) > 0 {
		report.Unchecked = append(report.Unchecked, fmt.Sprintf("the claims in --observed that -f lacks (%d), which --prune takes to be deleted", len(absent)))
	}
	if err := o.tell(report); err != nil {
		return err
	}
	if slices.ContainsFunc(report.Claims, o.fails) {
		return errNo
	}
	return nil
}

func (o *previewOptions) render(ctx context.Context, p *preview.Previewer, claims []*manifest.Object) error {
	objects, refused, err := p.Render(ctx, claims)
	if err != nil {
		return err
	}
	if len(refused.Claims) > 0 {
		o.note(refused.Text())
		return errNo
	}
	return o.printYAML(objects...)
}

func (o *previewOptions) tell(report preview.Report) error {
	switch o.output {
	case "json":
		return o.printJSON(report)
	case "markdown":
		return o.print(report.Markdown())
	}
	err := o.print(report.Text())
	if len(report.Claims) > 1 {
		o.note(report.Tally() + ".")
	}
	o.note(report.Caveat())
	return err
}

func (o *previewOptions) fails(v preview.Verdict) bool {
	return v.Has(preview.Refuse) || slices.ContainsFunc(o.failOn, func(effect string) bool {
		// What cannot be told may be any effect.
		return v.Has(preview.Effect(effect)) || v.Has(preview.Unknown) || preview.Effect(effect) == anyChange && !v.Has(preview.None)
	})
}
