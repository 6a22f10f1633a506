package job

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const (
	everything    = "*"
	backingPrefix = ".ds-"
)

// contents are those of a snapshot, or the part that is to be restored.
type contents struct {
	Indices   []string  `json:"indices"`
	Streams   []string  `json:"data_streams"`
	Signature signature `json:"metadata"`
}

var backingIndex = regexp.MustCompile(`^\.ds-(.+)-[0-9]{6,}$`)

// ownerOf is the data stream of a backing index, and the name of any other.
func ownerOf(index string) string { return backingIndex.ReplaceAllString(index, "$1") }

// holdsSavedObjects is true for Dashboards' index, and those of its tenants.
func holdsSavedObjects(index string) bool {
	return index == ".kibana" || strings.HasPrefix(index, ".kibana_")
}

// wildcard matches whole names, as OpenSearch does a pattern with * and ?.
func wildcard(pattern string) *regexp.Regexp {
	return regexp.MustCompile("^" + strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(pattern)) + "$")
}

// choose leaves out names that start with a dot, which are OpenSearch's own, the security index among them.
func (whole contents) choose(patterns ...string) (contents, error) {
	chosen := map[string]bool{}
	for _, pattern := range patterns {
		matcher, matched := wildcard(pattern), false
		for _, index := range whole.Indices {
			name := ownerOf(index)
			// A new cluster writes these itself, so a bare * leaves them out.
			renewed := pattern == everything && (strings.HasPrefix(name, "security-auditlog-") || strings.HasPrefix(name, "top_queries-"))
			if !renewed && !strings.HasPrefix(name, ".") && matcher.MatchString(name) {
				chosen[name], matched = true, true
			}
		}
		if !matched {
			return contents{}, fmt.Errorf("has no index that matches %s", pattern)
		}
	}
	unwanted := func(name string) bool { return !chosen[ownerOf(name)] }
	return contents{Indices: slices.DeleteFunc(slices.Clone(whole.Indices), unwanted), Streams: slices.DeleteFunc(slices.Clone(whole.Streams), unwanted)}, nil
}

// empty is true of a cluster that has only the indices that it makes by itself.
func (whole contents) empty() bool {
	_, err := whole.choose(everything)
	return err != nil
}

// renamed gives the names that OpenSearch will.
func (whole contents) renamed(prefix string) (after contents) {
	for _, index := range whole.Indices {
		if rest, backs := strings.CutPrefix(index, backingPrefix); backs && slices.Contains(whole.Streams, ownerOf(index)) {
			after.Indices = append(after.Indices, backingPrefix+prefix+rest)
		} else {
			after.Indices = append(after.Indices, prefix+index)
		}
	}
	for _, stream := range whole.Streams {
		after.Streams = append(after.Streams, prefix+stream)
	}
	return after
}
