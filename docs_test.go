package main

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/functionopensearch/function-opensearch/test/object"
)

func text(path string) string { return string(object.Must(os.ReadFile(path))) }

func captures(pattern, text string) []string {
	var found []string
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	slices.Sort(found)
	return found
}

func TestTroubleshootingListsEveryReason(t *testing.T) {
	declared, listed := captures(`Reason = "(\w+)"`, text("apis/v1alpha1/reasons.go")), captures("(?m)^\\| `(\\w+)` \\|", text("docs/troubleshooting.md"))
	if len(declared) == 0 || !slices.Equal(declared, listed) {
		t.Errorf("the code has %q, and the page %q", declared, listed)
	}
}

func pages() []string {
	return append(object.Must(filepath.Glob("docs/*.md")), object.Must(filepath.Glob("docs/*/*.md"))...)
}

func TestTheIndexListsEveryPage(t *testing.T) {
	for _, page := range pages() {
		if link := "](" + strings.TrimPrefix(page, "docs/") + ")"; page != "docs/README.md" && !strings.Contains(text("docs/README.md"), link) {
			t.Errorf("docs/README.md does not list %s", page)
		}
	}
}

func TestLinksInTheDocsResolve(t *testing.T) {
	for _, page := range append(pages(), "README.md", "CHANGELOG.md") {
		for _, link := range captures(`\]\(([^):]+)\)`, text(page)) {
			path, anchor, _ := strings.Cut(link, "#")
			target := filepath.Join(filepath.Dir(page), cmp.Or(path, filepath.Base(page)))
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !strings.Contains(strings.ReplaceAll(strings.ToLower(text(target)), " ", "-"), "#-"+anchor+"\n") {
				t.Errorf("%s: %s has no such heading", page, link)
			}
		}
	}
}
