package importer

import (
	"fmt"
	"strings"

	"github.com/functionopensearch/function-opensearch/internal/compose"
)

// Notes tell a person what is left to do. They are empty for a claim that is complete.
func (r Result) Notes() string {
	var out strings.Builder
	if !r.Complete() {
		fmt.Fprintf(&out, "%s cannot be adopted yet. Edit the OpenSearchCluster (\"there\") as follows, wait until it is green, and import it again.\n", r.Claim.GetNamespace()+"/"+r.Claim.GetName())
	}
	for _, field := range r.Left {
		fmt.Fprintf(&out, "  %s: %s\n    %s.\n", compose.Quote(field.Path), compose.Quote(field.Value), compose.Quote(field.Advice))
	}
	for _, obstacle := range r.Obstacles {
		fmt.Fprintf(&out, "  %s.\n", compose.Quote(obstacle))
	}
	return out.String()
}
