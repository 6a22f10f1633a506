// Command kubectl-opensearch is a kubectl plugin. It previews claims, imports
// clusters that exist, and sends requests to those that run.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/cli-runtime/pkg/genericiooptions"
)

// errNo ends a command that has done its work, and has told why the answer is no.
var errNo = errors.New("no")

// Exit codes, as in kubectl diff.
const (
	exitNo    = 1
	exitError = 2
)

func run(ctx context.Context, args []string, streams genericiooptions.IOStreams) int {
	root := &cobra.Command{
		Use: "opensearch", Short: "Preview, import and call OpenSearch clusters", SilenceErrors: true, SilenceUsage: true,
		Annotations: map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl opensearch"},
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		root.Version = info.Main.Version
	}
	s := &session{IOStreams: streams, flags: genericclioptions.NewConfigFlags(true)}
	s.flags.AddFlags(root.PersistentFlags())
	root.AddCommand(previewCommand(s), importCommand(s), requestCommand(s), optionsCommand(root))
	root.CompletionOptions.DisableDefaultCmd = true
	root.SetArgs(args)
	root.SetOut(streams.Out)
	root.SetErr(streams.ErrOut)

	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return 0
	case errors.Is(err, errNo):
		return exitNo
	default:
		_, _ = fmt.Fprintln(streams.ErrOut, "error:", err)
		return exitError
	}
}

// optionsCommand takes kubectl's own flags out of each command's help, as kubectl does.
func optionsCommand(root *cobra.Command) *cobra.Command {
	usage := root.PersistentFlags().FlagUsages()
	root.PersistentFlags().VisitAll(func(flag *pflag.Flag) { flag.Hidden = flag.Name != "namespace" && flag.Name != "context" })
	return &cobra.Command{
		Use: "options", Short: "List kubectl's flags, which every command takes", Args: cobra.NoArgs,
		Run: func(c *cobra.Command, _ []string) { c.Print(usage) },
	}
}

func main() {
	// A run is short, and most of it would go on collecting what it has parsed.
	debug.SetGCPercent(400)
	os.Exit(run(context.Background(), os.Args[1:], genericiooptions.IOStreams{In: os.Stdin, Out: os.Stdout, ErrOut: os.Stderr}))
}
