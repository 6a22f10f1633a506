package upstream

import (
	"github.com/functionopensearch/function-opensearch/internal/compose"
)

// LastAppliedAnnotation is the operator's copy of what it last wrote to an object.
const LastAppliedAnnotation = "opensearch.org/last-applied"

// StatefulSet is the StatefulSet of a pool.
type StatefulSet struct {
	*compose.Object `json:"-"`

	Spec struct {
		Replicas int32 `json:"replicas"`
		Template struct {
			Metadata struct {
				Annotations map[string]string `json:"annotations"`
			} `json:"metadata"`
		} `json:"template"`
	} `json:"spec"`
	Status struct {
		ObservedGeneration int64 `json:"observedGeneration"`
		Replicas           int32 `json:"replicas"`
		Ready              int32 `json:"readyReplicas"`
		// Updated counts the pods that have the template and are not being deleted.
		Updated int32 `json:"updatedReplicas"`
		// Revision is the template's, as each pod's label has it.
		Revision string `json:"updateRevision"`
	} `json:"status"`
}

// ReadStatefulSet decodes a StatefulSet.
func ReadStatefulSet(o *compose.Object) StatefulSet {
	set := compose.As[StatefulSet](o)
	set.Object = o
	return set
}
