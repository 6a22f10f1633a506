package model

import (
	"encoding/json"
	"slices"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
)

// AppliedAnnotation holds an Applied, on the OpenSearchCluster. It says what the
// platform has allowed, so it is out of the reach of teams, unlike the record.
const AppliedAnnotation = v1alpha1.Group + "/applied"

// UploadAnnotation holds the UID of one of the operator's security Jobs. Each
// uploads the admin's password, and drops every other user.
const UploadAnnotation = v1alpha1.Group + "/upload"

const appliedFormat = 1

// Applied is what a cluster was built from.
type Applied struct {
	// Format is absent from the first release's, which is read as 1.
	Format int `json:"format"`
	Taken
	Spec        v1alpha1.ClusterSpec `json:"spec"`
	AssignedIDs bool                 `json:"assignedIDs,omitempty"`
	Zoned       bool                 `json:"zoned,omitempty"`
	Mmap        Mmap                 `json:"mmap,omitempty"`
	Restores
}

// Note is the text of AppliedAnnotation.
func (c *Cluster) Note(restores Restores) string {
	return JSON(Applied{appliedFormat, c.Taken, c.Spec, c.AssignedIDs, c.Zoned, c.Mmap, restores})
}

// Unedited reports whether the spec is the one that was last applied.
func (b *Baseline) Unedited(want *Cluster) bool {
	return b.Applied != nil && JSON(b.Applied.Spec) == JSON(want.Spec)
}

func (b *Baseline) readNote(r *compose.Report, cluster compose.Ref, note string) {
	var a Applied
	switch err := json.Unmarshal([]byte(note), &a); {
	case note == "":
	case a.Format > appliedFormat:
		r.Refuse("spec.name", "the annotation %s of %s has format %d, which a newer function wrote; upgrade the function", AppliedAnnotation, cluster, a.Format)
	case err != nil || a.Spec.Name == "" || a.Spec.Nodes == nil:
		r.Refuse("spec.name", "the annotation %s of %s is damaged; remove it, and the record's copy is used, or failing that today's defaults", AppliedAnnotation, cluster)
	default:
		b.Applied, b.Sticky = &a, stickyPart(a.Spec)
		b.Memory.Restored = slices.Concat(a.Restored, slices.DeleteFunc(slices.Clone(b.Memory.Restored), func(id string) bool { return slices.Contains(a.Restored, id) }))
		b.Memory.RestoreDone = b.Memory.RestoreDone || a.RestoreDone
		b.Memory.Recovering, b.Memory.RecoveredFrom, b.Memory.Repeated = a.Recovering, a.RecoveredFrom, a.Repeated
	}
}
