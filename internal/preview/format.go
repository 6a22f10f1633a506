package preview

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/tree"
)

const (
	// A diff for people is short. JSON has all of it.
	maxLines, maxValueRunes = 12, 100
	// maxMarkdownBytes leaves room in a comment on GitHub, which takes 65,536.
	maxMarkdownBytes = 60000
)

// Text has one line for each claim, and its details below that.
func (r Report) Text() string {
	var out strings.Builder
	for _, v := range r.Claims {
		out.WriteString(printable(v.label()+": "+v.Summary) + "\n")
		for _, line := range v.details() {
			out.WriteString("  " + line + "\n")
		}
	}
	return out.String()
}

// Markdown is for a pull request. It only counts the claims that do not change, and puts refusals first.
func (r Report) Markdown() string {
	var out strings.Builder
	fmt.Fprintf(&out, "### OpenSearch: %s\n", r.Tally())
	shown := slices.DeleteFunc(slices.Clone(r.Claims), func(v Verdict) bool { return v.Has(None) && len(v.Warnings) == 0 })
	slices.SortStableFunc(shown, func(a, b Verdict) int { return slices.Index(Effects, b.worst()) - slices.Index(Effects, a.worst()) })
	for i, v := range shown {
		// A claim's own text stands only inside code, whose lines it cannot end or begin.
		entry := fmt.Sprintf("\n`%s`: %s\n", strings.ReplaceAll(printable(v.label()), "`", "'"), v.Summary)
		if details := v.details(); len(details) > 0 {
			entry += "\n```diff\n" + strings.Join(details, "\n") + "\n```\n"
		}
		if out.Len()+len(entry) > maxMarkdownBytes {
			fmt.Fprintf(&out, "\nThere is no room for %d more, which `-o json` has.\n", len(shown)-i)
			break
		}
		out.WriteString(entry)
	}
	if note := r.Caveat(); note != "" {
		out.WriteString("\n" + note + "\n")
	}
	return out.String()
}

// Tally counts the claims by their gravest effect.
func (r Report) Tally() string {
	counts := map[Effect]int{}
	for _, v := range r.Claims {
		counts[v.worst()]++
	}
	var parts []string
	for _, effect := range slices.Backward(Effects) {
		if counts[effect] > 0 {
			parts = append(parts, fmt.Sprint(counts[effect], " ", tallied[effect]))
		}
	}
	return strings.Join(parts, ", ")
}

var tallied = map[Effect]string{
	None: "unchanged", Apply: "applied at once", Create: "created", Adopt: "adopted", Add: "with more nodes", Grow: "with larger disks", Restart: "restarted",
	Drain: "drained", Remove: "with fewer nodes", Stop: "stopped", Start: "started", Restore: "restored", Delete: "with a deletion", Wait: "waiting", Unknown: "unknown", Refuse: "refused",
}

// Caveat is empty if everything was checked.
func (r Report) Caveat() string {
	if len(r.Unchecked) == 0 {
		return ""
	}
	return "Not checked: " + strings.Join(r.Unchecked, "; ") + "."
}

func (v Verdict) worst() Effect {
	return slices.MaxFunc(v.Effects, func(a, b Effect) int { return slices.Index(Effects, a) - slices.Index(Effects, b) })
}

func (v Verdict) label() string {
	if v.Kind == v1alpha1.KindClaim {
		return v.ID()
	}
	return v.Kind + " " + v.ID()
}

func (v Verdict) details() (lines []string) {
	for _, reason := range v.Reasons {
		lines = append(lines, printable("! "+reason))
	}
	for _, change := range v.Changes[:min(len(v.Changes), maxLines)] {
		lines = append(lines, printable(lineOf(change)))
	}
	if more := len(v.Changes) - maxLines; more > 0 {
		lines = append(lines, fmt.Sprintf("  and %d more, which -o json has", more))
	}
	for _, warning := range v.Warnings {
		lines = append(lines, printable("# "+warning))
	}
	return lines
}

func lineOf(c tree.Change) string {
	switch {
	case c.After == whole:
		return "+ " + c.Path
	case c.Before == whole:
		return "- " + c.Path
	case c.Before == "":
		return "+ " + c.Path + ": " + cut(c.After)
	case c.After == "":
		return "- " + c.Path + ": " + cut(c.Before)
	}
	return "~ " + c.Path + ": " + cut(c.Before) + " -> " + cut(c.After)
}

func cut(value string) string {
	if runes := []rune(value); len(runes) > maxValueRunes {
		return string(runes[:maxValueRunes]) + "…"
	}
	return value
}

// printable keeps a key or a name from breaking its line, or steering a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
