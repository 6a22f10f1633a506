package main

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// writeManifests copies the sources, with the registry, the version and the
// Function's name in place of the stand-ins that they have.
func (c *cli) writeManifests(work string) error {
	replacer := strings.NewReplacer(
		"registry.example.com/platform", c.Registry,
		"v0.1.0", c.Version,
		"name: platform-function-opensearch", "name: "+c.functionName,
		"functionRef:\n      name: function-opensearch", "functionRef:\n      name: "+c.functionName,
	)
	files := map[string]string{}
	add := func(target func(source string) string, patterns ...string) (err error) {
		for _, pattern := range patterns {
			sources, _ := filepath.Glob(pattern)
			for _, source := range sources {
				text, readErr := os.ReadFile(source)
				adapted, adaptErr := c.adapt(source, replacer.Replace(string(text)))
				files[target(source)] += "---\n" + adapted
				err = errors.Join(err, readErr, adaptErr)
			}
		}
		return err
	}
	under := func(dir string) func(string) string {
		return func(source string) string { return filepath.Join(dir, source) }
	}
	single := func(name string) func(string) string {
		return func(string) string { return filepath.Join(c.Out, name) }
	}
	access := []string{"deploy/rbac.yaml", "deploy/team-roles.yaml", "deploy/*-policy.yaml", "deploy/function.yaml"}
	if c.Input != "" {
		access = append(access, "deploy/"+enforcement)
	}
	err := errors.Join(
		add(under(work), "xrd/crossplane.yaml", "xrd/*/*.yaml"),
		add(under(filepath.Join(work, "examples")), "example/*/xr.yaml"),
		add(under(c.Out), "deploy/*.yaml"),
		add(single("install.yaml"), slices.Concat(access, []string{"deploy/configuration.yaml"})...),
		add(single("install-plain.yaml"), slices.Concat(access, []string{"xrd/*/*.yaml"})...),
	)
	for path, text := range files {
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, []byte(strings.TrimPrefix(text, "---\n")), 0o600))
	}
	return err
}
