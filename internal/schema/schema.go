// Package schema checks a spec or an input against the schema that its XRD is
// generated from. `crossplane render` validates nothing, and no API server
// sees a function's input, so the function has to.
package schema

import (
	"embed"
	"encoding/json"
	"fmt"
	"regexp"
	"sync"

	"github.com/functionopensearch/function-opensearch/internal/compose"
)

//go:embed generated/*.json
var generated embed.FS

// The schemas of the three specs and of the input.
var (
	Cluster   = load("cluster")
	Operator  = load("operator")
	Bootstrap = load("bootstrap")
	Input     = load("input")
)

// Schema is the part of OpenAPI that the API types use.
type Schema struct {
	Type          string             `json:"type"`
	Title         string             `json:"title"`
	Example       string             `json:"example"`
	Enum          []string           `json:"enum"`
	Pattern       *pattern           `json:"pattern"`
	Minimum       *float64           `json:"minimum"`
	Maximum       *float64           `json:"maximum"`
	MaxLength     int                `json:"maxLength"`
	MinItems      int                `json:"minItems"`
	MaxItems      int                `json:"maxItems"`
	MaxProperties int                `json:"maxProperties"`
	Required      []string           `json:"required"`
	Properties    map[string]*Schema `json:"properties"`
	Values        *Schema            `json:"additionalProperties"`
	Items         *Schema            `json:"items"`
	IntOrString   bool               `json:"x-kubernetes-int-or-string"`
}

// pattern compiles on first use: most fields are never set, and a compiled
// expression is large.
type pattern struct{ compiled func() *regexp.Regexp }

func (p *pattern) UnmarshalText(text []byte) error {
	source := string(text)
	p.compiled = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })
	return nil
}

func load(name string) *Schema {
	s := &Schema{}
	text, err := generated.ReadFile("generated/" + name + ".json")
	if err == nil {
		err = json.Unmarshal(text, s)
	}
	if err != nil {
		panic(fmt.Errorf("cannot load the embedded %s schema: %w", name, err))
	}
	return s
}

// Decode checks a JSON value, which it may change, and decodes the valid part
// into a struct. The rest is reported and left out, so that later checks can
// still add their causes to the same answer.
func (s *Schema) Decode(path string, value, into any) compose.Problems {
	c := &checker{}
	if value == nil || !c.check(s, path, value) {
		return c.problems
	}
	text, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(text, into)
	}
	if err != nil {
		c.problems.Add(path, "cannot be read: %v", err)
	}
	return c.problems
}
