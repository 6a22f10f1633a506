package compose

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
)

const maxListed = 50

// Problem is one cause of a refusal.
type Problem struct {
	// Path is the field to change.
	Path string
	// Detail says what is wrong, and the way out.
	Detail string
}

// String is one line, even where a user's key has a line break.
func (p Problem) String() string { return strings.ReplaceAll(p.Path+": "+p.Detail, "\n", `\n`) }

// Problems are the causes of a refusal.
type Problems []Problem

// Add appends a problem.
func (p *Problems) Add(path, format string, args ...any) {
	*p = append(*p, Problem{Path: path, Detail: fmt.Sprintf(format, args...)})
}

// Then appends later problems, except those of fields that were already too
// malformed to read, which would only mislead.
func (p Problems) Then(later Problems) Problems {
	reported := make(map[string]bool, len(p))
	for _, problem := range p {
		reported[problem.Path] = true
	}
	return append(slices.Clip(p), slices.DeleteFunc(later, func(problem Problem) bool {
		for i, char := range problem.Path {
			if (char == '.' || char == '[') && reported[problem.Path[:i]] {
				return true
			}
		}
		return reported[problem.Path]
	})...)
}

// CheckKeys adds a problem for each key that no label or annotation can have.
func CheckKeys[M ~map[string]V, V any](p *Problems, path string, entries M) {
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if len(content.IsLabelKey(key)) > 0 {
			p.Add(path+"["+key+"]", "is not a valid key; use a name such as team or example.com/team, with at most 63 characters after the slash")
		}
	}
}

func (p Problems) String() string {
	lines := make([]string, 0, min(len(p), maxListed)+1)
	for _, problem := range p[:min(len(p), maxListed)] {
		lines = append(lines, problem.String())
	}
	if len(p) > maxListed {
		lines = append(lines, fmt.Sprintf("and %d more", len(p)-maxListed))
	}
	return strings.Join(lines, "\n")
}
