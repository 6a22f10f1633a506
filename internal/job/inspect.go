package job

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"net/http"
	"os"
	"path"
	"slices"
	"strings"
)

// Inspect holds new files to the indices that use them. A node that cannot build an index's analyzers takes none of its shards.
type Inspect struct {
	Connection `embed:""`

	Config string `default:"/etc/opensearch" help:"Directory that has the new files, under files/."`
}

// analysis has the settings that an index's analyzers are built from. They are as loose as OpenSearch's own.
type analysis struct {
	Parts   map[string]any `json:"analysis"`
	NGram   string         `json:"max_ngram_diff,omitempty"`
	Shingle string         `json:"max_shingle_diff,omitempty"`
}

// Do changes nothing.
func (f *Inspect) Do(ctx context.Context) error {
	c, err := f.open()
	if err != nil {
		return err
	}
	defer c.close()
	var state struct {
		Metadata struct {
			Indices map[string]struct{ Settings struct{ Index analysis } }
		}
	}
	const settings = "metadata.indices.*.settings.index."
	if err := persist(ctx, f.Patience, func() error {
		return c.get(ctx, "/_cluster/state/metadata?filter_path="+settings+"analysis,"+settings+"max_*_diff", &state)
	}); err != nil {
		return err
	}
	tried := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(state.Metadata.Indices)) {
		index := state.Metadata.Indices[name].Settings.Index
		text, _ := json.Marshal(index)
		if tried[string(text)] || !strings.Contains(string(text), `"files/`) {
			continue
		}
		tried[string(text)] = true
		if err := inline(os.DirFS(f.Config), index.Parts); err != nil {
			return fmt.Errorf("index %s needs %w", name, err)
		}
		if err := build(ctx, c, index); invalid(err) != "" {
			return fmt.Errorf("index %s cannot use the new synonyms (%s)", name, invalid(err))
		} else if err != nil {
			return err
		}
	}
	return nil
}

// inline puts synonyms in place of their path, since the nodes still have the old files.
func inline(root fs.FS, part map[string]any) error {
	for _, key := range slices.Sorted(maps.Keys(part)) {
		switch value := part[key].(type) {
		case map[string]any:
			if err := inline(root, value); err != nil {
				return err
			}
		case string:
			if !strings.HasPrefix(value, "files/") {
				continue
			}
			content, err := fs.ReadFile(root, path.Clean(value))
			if err != nil {
				return fmt.Errorf("%s, which would be gone", value)
			}
			if key == "synonyms_path" {
				delete(part, key)
				part["synonyms"] = strings.Split(strings.ReplaceAll(string(content), "\r", ""), "\n")
			}
		}
	}
	return nil
}

// build has OpenSearch make the analyzers, for a template that it then forgets.
func build(ctx context.Context, c *client, index analysis) error {
	var body struct {
		Patterns []string `json:"index_patterns"`
		Priority int      `json:"priority"`
		Template struct {
			Settings analysis `json:"settings"`
		} `json:"template"`
	}
	body.Patterns, body.Priority, body.Template.Settings = []string{ownPrefix + "inspect"}, math.MaxInt32, index
	return c.await(ctx, http.MethodPost, templatePath+"_simulate?filter_path=overlapping", body, nil)
}
