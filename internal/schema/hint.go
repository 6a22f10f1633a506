package schema

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/functionopensearch/function-opensearch/internal/tree"
)

const maxShown = 80

// mismatch leaves out a value that is long, or that may be a secret, such as a URL with a password or token in it.
func (s *Schema) mismatch(path string, value any) string {
	given, text := describe(value), scalarText(value)
	var spelling string
	_, isText := value.(string)
	switch {
	case len(text) <= maxShown && !strings.ContainsAny(text, "@?") && !tree.Sensitive(path, text), text == "":
		spelling = s.respell(strings.TrimSpace(text))
	case s.isReference():
		given, spelling = "the given value", "{name: NAME}"
	case isText:
		given = "the given text"
	case s.Type == "string":
		given, spelling = "a number", "text, in quotes"
	default:
		given = "the given number"
	}
	mismatch := fmt.Sprintf("must be %s, not %s", s.expectation(), given)
	if spelling != "" && text != "" {
		return mismatch + "; write it as " + spelling
	} else if s.Example != "" {
		return fmt.Sprintf("%s; for example %q", mismatch, s.Example)
	}
	return mismatch
}

func (s *Schema) isReference() bool { return slices.Equal(s.Required, []string{"name"}) }

func describe(value any) string {
	switch v := value.(type) {
	case map[string]any:
		return "a map"
	case []any:
		return "a list"
	case string:
		return strconv.Quote(v)
	case float64:
		return "the number " + scalarText(v)
	case bool:
		return "the boolean " + scalarText(v)
	default:
		return "empty"
	}
}

func scalarText(value any) string {
	switch v := value.(type) {
	case string:
		return v
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case bool:
		return strconv.FormatBool(v)
	default:
		return ""
	}
}

var looseSize = regexp.MustCompile(`(?i)^([0-9.]+) *([kmgt])i?b?$`)

// respell returns the spelling that was probably meant, or "".
func (s *Schema) respell(text string) string {
	lower := strings.ToLower(text)
	switch s.Type {
	case "boolean":
		return map[string]string{"true": "true", "yes": "true", "on": "true", "1": "true", "false": "false", "no": "false", "off": "false", "0": "false"}[lower]
	case "integer":
		if n, err := strconv.Atoi(text); err == nil {
			return strconv.Itoa(n) + ", without quotes"
		}
		return ""
	case "array":
		if s.Items.Type == "string" {
			return fmt.Sprintf("[%q]", text)
		}
		return ""
	case "object":
		if s.isReference() {
			return fmt.Sprintf("{name: %s}", text)
		}
		return ""
	}
	if n, err := strconv.Atoi(text); err == nil && s.IntOrString {
		return strconv.Itoa(n) + ", without quotes"
	}
	bare := strings.TrimPrefix(lower, "v")
	guesses := []string{text, lower, bare, bare + ".0", bare + ".0.0", text + "Gi", strings.Trim(text, "/"), "https://" + text, text + "/32"}
	if m := looseSize.FindStringSubmatch(text); m != nil {
		guesses = append(guesses, m[1]+strings.ToUpper(m[2])+"i")
	}
	if s.Enum != nil {
		guesses = []string{nearest(text, s.Enum)}
	}
	for _, guess := range guesses {
		if s.allows(guess) {
			return strconv.Quote(guess)
		}
	}
	return ""
}

func (s *Schema) nearestField(name string) string {
	fields := slices.Sorted(maps.Keys(s.Properties))
	if field := nearest(name, fields); field != "" {
		return fmt.Sprintf("did you mean %q?", field)
	}
	return "the fields here are " + strings.Join(fields, ", ")
}

// nearest returns the candidate that a word misspells or abbreviates, or "".
func nearest(word string, candidates []string) string {
	const (
		maxEdits  = 2
		minPrefix = 4
	)
	word = strings.ToLower(word)
	best, fewest := "", maxEdits+2
	for _, candidate := range candidates {
		lower := strings.ToLower(candidate)
		edits := fewest
		if len(word) <= len(lower)+maxEdits {
			edits = editDistance(word, lower)
		}
		if edits > maxEdits {
			if len(word) < minPrefix || !strings.HasPrefix(lower, word) {
				continue
			}
			edits = maxEdits + 1
		}
		if edits < fewest {
			best, fewest = candidate, edits
		}
	}
	return best
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			substitution := diagonal
			if a[i] != b[j] {
				substitution++
			}
			diagonal = row[j+1]
			row[j+1] = min(substitution, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
