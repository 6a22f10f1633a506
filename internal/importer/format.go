package importer

import (
	"fmt"
	"strings"

	"github.com/functionopensearch/function-opensearch/internal/compose"
)

// Notes tell a person what is left to do.
func (r Result) Notes() string {
	var out strings.Builder
	id := r.Claim.GetNamespace() + "/" + r.Claim.GetName()
	if len(r.Left) > 0 {
		fmt.Fprintf(&out, "The claim cannot carry over these fields of OpenSearchCluster %s. Edit them there, wait until it is green, and import it again:\n", id)
	}
	for _, field := range r.Left {
		fmt.Fprintf(&out, "  %s: %s\n    %s.\n", compose.Quote(field.Path), compose.Quote(field.Value), compose.Quote(field.Advice))
	}
	if len(r.Obstacles) > 0 {
		fmt.Fprintf(&out, "As OpenSearchCluster %s stands, the claim would be refused:\n", id)
	}
	for _, obstacle := range r.Obstacles {
		fmt.Fprintf(&out, "  %s.\n", compose.Quote(obstacle))
	}
	if len(r.Additions) > 0 && r.Complete() {
		fmt.Fprintf(&out, "Adoption also sets these in OpenSearchCluster %s. To have other values, put them in the claim:\n", id)
		for _, change := range r.Additions {
			fmt.Fprintf(&out, "  %s: %s\n", compose.Quote(change.Path), compose.Quote(change.After))
		}
	}
	return out.String()
}
