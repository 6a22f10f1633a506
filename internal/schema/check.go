package schema

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/functionopensearch/function-opensearch/internal/compose"
)

const (
	// maxKeyLength is the longest label key, and so the bound of every map key.
	maxKeyLength = 317
	// maxFields bounds the work on an object that is mostly unknown fields.
	maxFields = 512
)

type checker struct{ problems compose.Problems }

func (c *checker) fail(path, format string, args ...any) bool {
	c.problems.Add(path, format, args...)
	return false
}

// check reports whether a value can be decoded, once its bad parts are removed.
func (c *checker) check(s *Schema, path string, value any) bool {
	switch v := value.(type) {
	case map[string]any:
		if s.Type == "object" {
			return c.object(s, path, v)
		}
	case []any:
		if s.Type == "array" {
			return c.list(s, path, v)
		}
	case string:
		if s.Type == "string" || s.IntOrString {
			return c.text(s, path, v)
		}
	case float64:
		if (s.Type == "integer" || s.IntOrString) && v == math.Trunc(v) {
			return c.integer(s, path, v)
		}
	case bool:
		if s.Type == "boolean" {
			return true
		}
	}
	return c.fail(path, "%s", s.mismatch(path, value))
}

func (c *checker) object(s *Schema, path string, fields map[string]any) bool {
	if s.Properties == nil && s.Values == nil {
		return true
	}
	limit := s.MaxProperties
	if s.Values == nil {
		limit = maxFields
	}
	if len(fields) > limit {
		return c.fail(path, "has %d entries; the limit is %d", len(fields), limit)
	}
	for _, name := range s.Required {
		if fields[name] == nil {
			c.fail(path+"."+name, "is required")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if !c.field(s, path, name, fields[name]) {
			delete(fields, name)
		}
	}
	return true
}

func (c *checker) field(s *Schema, path, name string, value any) bool {
	switch {
	case len(name) > maxKeyLength:
		return c.fail(path, "has a key of %d characters; the limit is %d", len(name), maxKeyLength)
	case s.Values != nil:
		return c.check(s.Values, path+"["+name+"]", value)
	case s.Properties[name] == nil:
		return c.fail(path+"."+name, "unknown field; %s", s.nearestField(name))
	default:
		// YAML reads a key with nothing after it as null, which means unset.
		return value != nil && c.check(s.Properties[name], path+"."+name, value)
	}
}

func (c *checker) list(s *Schema, path string, items []any) bool {
	if len(items) > s.MaxItems {
		return c.fail(path, "has %d items; the limit is %d", len(items), s.MaxItems)
	}
	if len(items) < s.MinItems {
		return c.fail(path, "must not be empty; add an item or remove the field")
	}
	for i, item := range items {
		// A bad item keeps its place, so that later paths have the right index.
		if !c.check(s.Items, fmt.Sprintf("%s[%d]", path, i), item) {
			items[i] = nil
		}
	}
	return true
}

func (c *checker) text(s *Schema, path, text string) bool {
	if length := utf8.RuneCountInString(text); s.MaxLength > 0 && length > s.MaxLength {
		return c.fail(path, "has %d characters; the limit is %d", length, s.MaxLength)
	}
	return s.allows(text) || c.fail(path, "%s", s.mismatch(path, text))
}

func (s *Schema) allows(text string) bool {
	if len(s.Enum) > 0 {
		return slices.Contains(s.Enum, text)
	}
	return s.Pattern == nil || s.Pattern.compiled().MatchString(text)
}

func (c *checker) integer(s *Schema, path string, n float64) bool {
	lowest, highest := 0.0, 9999.0
	if s.Minimum != nil && s.Maximum != nil {
		lowest, highest = *s.Minimum, *s.Maximum
	}
	return n >= lowest && n <= highest || c.fail(path, "must be at least %.0f and at most %.0f, not %g", lowest, highest, n)
}

func (s *Schema) expectation() string {
	switch {
	case len(s.Enum) > 0:
		return "one of " + strings.Join(s.Enum, ", ")
	case s.Title != "":
		return s.Title
	}
	return map[string]string{"object": "a map", "array": "a list", "string": "text", "integer": "a whole number", "boolean": "true or false"}[s.Type]
}
