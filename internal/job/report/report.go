// Package report is what a Job tells the function, in its termination message.
package report

// Outcome is how a run ended.
type Outcome string

// Outcomes. A step that is Waiting runs again at once, and one that has Failed after a while.
const (
	Done    Outcome = "done"
	Waiting Outcome = "waiting"
	Failed  Outcome = "failed"
)

// Report goes into status, so it quotes names and never values.
type Report struct {
	Outcome Outcome `json:"outcome,omitempty"`
	Message string  `json:"message,omitempty"`
	Sight   *Sight  `json:"sight,omitempty"`
	// Written means that Configure has written its users, whatever else went wrong, but for those at the positions Refused.
	Written bool  `json:"written,omitempty"`
	Refused []int `json:"refused,omitempty"`
	// Indexed means that it has put every template and policy.
	Indexed bool `json:"indexed,omitempty"`
}

// Sight is what Watch sees. It has no figures, since each change is a write.
type Sight struct {
	// Block is OpenSearch's description of what refuses writes.
	Block string `json:"block,omitempty"`
	// Watermark is the highest that a disk is past, and Node the first whose disk is.
	Watermark string `json:"watermark,omitempty"`
	Node      string `json:"node,omitempty"`
	// Outside is the first node that should be in the cluster, and is not.
	Outside string `json:"outside,omitempty"`
	// Recovering means that the loss of one more node could take a shard's last copy.
	Recovering bool `json:"recovering,omitempty"`
	// Failing is the first index with a shard that could not be started, and Failure why.
	Failing string `json:"failing,omitempty"`
	Failure string `json:"failure,omitempty"`
	// Store is why the nodes cannot write to the snapshot repository.
	Store string `json:"store,omitempty"`
}
