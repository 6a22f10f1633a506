package model

import (
	"encoding/json"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/job/report"
)

// JournalAnnotation holds a Journal, on the OpenSearchCluster. It is out of the
// reach of teams, and unlike AppliedAnnotation it has no copy in the record.
const JournalAnnotation = v1alpha1.Group + "/steps"

// Journal is what the steps have done and seen. Losing it only makes them run again.
type Journal struct {
	// Runs has the latest of each step.
	Runs map[string]Run `json:"runs,omitempty"`
	// Settled has, by pool, the digest of the pods that last ran to Ready.
	Settled map[string]string `json:"settled,omitempty"`
	// Lone means that those pods were one node.
	Lone bool `json:"lone,omitempty"`
	// Starting is set from the end of a stop until the nodes are back.
	Starting bool `json:"starting,omitempty"`
	// Floor is the highest version that a node has started, while the spec's may be higher.
	Floor string `json:"floor,omitempty"`
	// Equipped identifies the steps' own users, once OpenSearch has them.
	Equipped string `json:"equipped,omitempty"`
	// Logins has, by username, a digest of the password and the rights that OpenSearch has taken.
	Logins map[string]string `json:"logins,omitempty"`
	// Indexed means that OpenSearch had every template and policy when it got those.
	Indexed bool `json:"indexed,omitempty"`
	// Sight is what Watch saw last.
	Sight report.Sight `json:"sight,omitzero"`
}

// Run is one Job of a step.
type Run struct {
	// Number is in the Job's key and name, so that no Job answers for another.
	Number int `json:"number"`
	// Subject is what the Job is for. It is empty while the step rests.
	Subject string `json:"subject,omitempty"`
	// Outcome and Message are of the last Job for that subject that ended.
	Outcome report.Outcome `json:"outcome,omitempty"`
	Message string         `json:"message,omitempty"`
}

// Done reports whether the step has succeeded for a subject.
func (r Run) Done(subject string) bool { return r.Subject == subject && r.Outcome == report.Done }

func (b *Baseline) readJournal() {
	if b.Adopting || json.Unmarshal([]byte(b.Cluster.Metadata.Annotations[JournalAnnotation]), &b.Journal) != nil {
		b.Journal = Journal{}
	}
}

// NoVersion is the Floor of volumes that no node has started on.
const NoVersion = "0.0.0"

// readFloor follows the pods from the time that a version is applied. Once it
// cannot see them all, it takes that version to have reached a node.
func (b *Baseline) readFloor() {
	floor := &b.Journal.Floor
	if !b.Nodes.AllPodsRead {
		*floor = ""
	}
	for _, pod := range b.Nodes.Pods {
		if *floor == "" || pod.Pool() == "" || !pod.Started() {
			continue
		}
		if ParseVersion(pod.Tag()).Major() == 0 {
			*floor = b.Shape.Version
		}
		*floor = higherVersion(*floor, pod.Tag())
	}
	b.Shape.Version = higherVersion(b.Shape.Version, *floor)
}

// Reached is the highest version that may have written to a volume.
func (b *Baseline) Reached() string {
	switch {
	case b.Journal.Floor != "":
		return b.Journal.Floor
	case b.Shape != nil:
		return b.Shape.Version
	}
	return NoVersion
}
