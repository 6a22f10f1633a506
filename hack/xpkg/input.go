package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/input/v1beta1"
	"github.com/functionopensearch/function-opensearch/internal/manifest"
	"github.com/functionopensearch/function-opensearch/internal/platform"
)

const (
	enforcement = "enforcement.yaml"
	// enforcedLabel is how that file's policy knows a Composition whose input must stay.
	enforcedLabel = v1alpha1.Group + "/enforced"
)

var packageField = regexp.MustCompile(`(?m)^  package: .*\n`)

func (c *cli) readInput() (err error) {
	if c.Input != "" {
		if c.input, err = platform.Read(c.Input); err != nil {
			return err
		}
		if err := platform.Check(c.input); err != nil {
			return fmt.Errorf("%s: %w", c.Input, err)
		}
		// Clusters from before the input follow the newest Composition, and would all take it at once.
		c.input.Object["waves"] = true
	}
	if c.PullSecret == "" {
		return nil
	}
	if len(validation.IsDNS1123Subdomain(c.PullSecret)) > 0 {
		return fmt.Errorf("PULL_SECRET %q must be the name of a Secret, like platform-registry", c.PullSecret)
	}
	if c.input == nil {
		c.input = &manifest.Object{Object: map[string]any{"apiVersion": v1beta1.APIVersion, "kind": v1beta1.Kind}}
	}
	// A key with nothing under it is null, which nothing can be set in.
	if c.input.Object["environment"] == nil {
		delete(c.input.Object, "environment")
	}
	secrets, _, _ := unstructured.NestedStringSlice(c.input.Object, "environment", "pullSecrets")
	if !slices.Contains(secrets, c.PullSecret) {
		secrets = append(secrets, c.PullSecret)
	}
	return unstructured.SetNestedStringSlice(c.input.Object, secrets, "environment", "pullSecrets")
}

// adapt gives a source file the platform's input and pull Secret.
func (c *cli) adapt(source, text string) (string, error) {
	switch dir := filepath.ToSlash(filepath.Dir(source)); {
	case filepath.Base(source) == "kustomization.yaml" && c.Input != "":
		return strings.Replace(text, "resources:\n", "resources:\n- "+enforcement+"\n", 1), nil
	case dir == "deploy" && c.PullSecret != "":
		return packageField.ReplaceAllString(text, fmt.Sprintf("${0}  packagePullSecrets:\n  - name: %q\n", c.PullSecret)), nil
	case c.input == nil || dir != "xrd/cluster" && dir != "xrd/instance":
		return text, nil
	}
	objects, err := manifest.Parse([]byte(text))
	if err != nil {
		return "", err
	}
	switch o := objects[0]; {
	case o.GetKind() == "Composition":
		if platform.Steps(o)[0]["input"] = c.input.Object; c.Input != "" {
			err = unstructured.SetNestedField(o.Object, "true", "metadata", "labels", enforcedLabel)
		}
	case c.Input != "":
		// A cluster stays on its revision of the Composition until it is moved, so no edit of the input reaches a whole fleet at once.
		err = errors.Join(
			unstructured.SetNestedField(o.Object, o.GetName(), "spec", "enforcedCompositionRef", "name"),
			unstructured.SetNestedField(o.Object, "Manual", "spec", "defaultCompositionUpdatePolicy"),
		)
	}
	formatted, formatErr := manifest.Format(objects...)
	return strings.TrimPrefix(string(formatted), "---\n"), errors.Join(err, formatErr)
}
