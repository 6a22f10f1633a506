package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/functionopensearch/function-opensearch/input/v1beta1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/manifest"
	"github.com/functionopensearch/function-opensearch/internal/world"
)

// session is what every command has of kubectl's flags and streams.
type session struct {
	genericiooptions.IOStreams

	flags *genericclioptions.ConfigFlags
}

// connect does not fall back on localhost, as kubectl would.
func (s *session) connect(otherwise string) (*rest.Config, *world.Cluster, error) {
	raw, err := s.flags.ToRawKubeConfigLoader().RawConfig()
	if err != nil {
		return nil, nil, err
	}
	_, outside := rest.InClusterConfig()
	if raw.CurrentContext+*s.flags.Context+*s.flags.APIServer+*s.flags.ClusterName == "" && outside != nil {
		return nil, nil, errors.New("kubectl has no current context; choose one with --context" + otherwise)
	}
	config, err := s.flags.ToRESTConfig()
	if err != nil {
		return nil, nil, err
	}
	// The number of requests in flight is bounded instead. Warnings would be of the XRDs' API, once for each claim.
	config.QPS, config.WarningHandler = -1, rest.NoWarnings{}
	api, err := dynamic.NewForConfig(config)
	return config, &world.Cluster{API: api}, err
}

// namespace is that of -n or of the context. Work on files needs no context.
func (s *session) namespace() string {
	if namespace, _, err := s.flags.ToRawKubeConfigLoader().Namespace(); err == nil {
		return namespace
	}
	return cmp.Or(*s.flags.Namespace, "default")
}

// place gives an object the namespace that kubectl would, and refuses one that contradicts -n.
func (s *session) place(o *manifest.Object, namespace, path string) error {
	switch own, given := o.GetNamespace(), *s.flags.Namespace; {
	case o.GetName() == "":
		return fmt.Errorf("%s has an %s with no metadata.name; set one", path, o.GetKind())
	case own == "":
		o.SetNamespace(namespace)
	case given != "" && own != given:
		return fmt.Errorf("%s has %s, but the namespace is given as %s; leave out -n", path, manifest.Ref(o), given)
	}
	return nil
}

// readInput returns a platform's file, or its Compositions.
func (s *session) readInput(path string) (holders []*manifest.Object, err error) {
	if path == "" {
		return nil, nil
	}
	files, err := manifest.ReadPaths([]string{path}, false, s.In)
	for _, file := range files {
		holders = append(holders, slices.DeleteFunc(file.Objects, func(o *manifest.Object) bool {
			return !world.HoldsInput(o, manifest.Text(o, "spec", "compositeTypeRef", "kind"))
		})...)
	}
	if err == nil && len(holders) == 0 {
		err = fmt.Errorf("%s has no Composition, and no object with apiVersion %s and kind %s", path, v1beta1.APIVersion, v1beta1.Kind)
	}
	return holders, err
}

func (s *session) print(text string) error {
	_, err := fmt.Fprint(s.Out, text)
	return err
}

// note is for people, and stays out of a pipe.
func (s *session) note(text string) {
	if text != "" {
		_, _ = fmt.Fprintln(s.ErrOut, strings.TrimSuffix(text, "\n"))
	}
}

func (s *session) printJSON(value any) error {
	encoder := json.NewEncoder(s.Out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func (s *session) printYAML(objects ...*manifest.Object) error {
	text, err := manifest.Format(objects...)
	if err != nil {
		return err
	}
	return s.print(string(text))
}

func oneOf[T ~string](flag string, value T, allowed ...T) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("--%s cannot be %q; use one of %s", flag, value, strings.Join(compose.Strings(allowed), ", "))
}
