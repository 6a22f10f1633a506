package setup

import (
	"fmt"
	"time"
)

// Day is OpenSearch's largest unit of time.
const Day = 24 * time.Hour

// Retention is what becomes of a template's indices. Zero means never.
type Retention struct {
	RolloverBytes int64         `json:"rolloverBytes,omitempty"`
	RolloverAge   time.Duration `json:"rolloverAge,omitempty"`
	MoveAfter     time.Duration `json:"moveAfter,omitempty"`
	// MoveTo matches the names of a pool's nodes.
	MoveTo      string        `json:"moveTo,omitempty"`
	DeleteAfter time.Duration `json:"deleteAfter,omitempty"`
}

// Policy is spelt as the index-management plugin takes it.
type Policy struct {
	Description string  `json:"description"`
	First       string  `json:"default_state"`
	States      []state `json:"states"`
	// Claims give the policy to indices that are created after it.
	Claims []Claim `json:"ism_template,omitempty"`
}

// Claim is a policy's to some names.
type Claim struct {
	Patterns []string `json:"index_patterns"`
	Priority int      `json:"priority"`
}

type state struct {
	Name        string       `json:"name"`
	Actions     []action     `json:"actions"`
	Transitions []transition `json:"transitions"`
}

type action struct {
	Retry      retry       `json:"retry"`
	Rollover   *rollover   `json:"rollover,omitempty"`
	Allocation *allocation `json:"allocation,omitempty"`
	Delete     *struct{}   `json:"delete,omitempty"`
}

type retry struct {
	Count   int    `json:"count"`
	Backoff string `json:"backoff"`
	Delay   string `json:"delay"`
}

// endless takes the place of three tries, after which the plugin would leave an index alone for good.
var endless = retry{Count: 1_000_000, Backoff: "constant", Delay: "10m"}

type rollover struct {
	Size string `json:"min_primary_shard_size,omitempty"`
	Age  string `json:"min_index_age,omitempty"`
}

type allocation struct {
	Require nodes `json:"require"`
	Exclude nodes `json:"exclude"`
}

type nodes struct {
	Name string `json:"_name"`
}

type transition struct {
	To   string `json:"state_name"`
	When age    `json:"conditions"`
}

type age struct {
	SinceRollover string `json:"min_rollover_age,omitempty"`
	SinceCreation string `json:"min_index_age,omitempty"`
}

// Policy counts from when an index got its last document: for a data stream that is its rollover,
// and for the audit log a day after its creation.
func (t Template) Policy() Policy {
	r := t.Retention
	states := []state{{Name: "hot", Actions: []action{}}}
	if t.DataStream {
		states[0].Actions = []action{{Retry: endless, Rollover: &rollover{Size: fmt.Sprint(r.RolloverBytes, "b"), Age: spell(r.RolloverAge)}}}
	}
	then := func(after time.Duration, name string, does action) {
		when := age{SinceRollover: spell(after)}
		if !t.DataStream {
			when = age{SinceCreation: spell(after + Day)}
		}
		states[len(states)-1].Transitions = []transition{{name, when}}
		does.Retry = endless
		states = append(states, state{Name: name, Actions: []action{does}})
	}
	if r.MoveTo != "" {
		then(r.MoveAfter, "moved", action{Allocation: &allocation{Require: nodes{r.MoveTo}}})
	}
	if r.DeleteAfter > 0 {
		then(r.DeleteAfter, "deleted", action{Delete: &struct{}{}})
	}
	states[len(states)-1].Transitions = []transition{}
	return Policy{Description: "Retention of " + t.Name + ", from the cluster's spec. Edits here are lost.", First: states[0].Name, States: states}
}

// spell has one unit, since the plugin refuses 1h30m. It rounds up.
func spell(d time.Duration) string {
	switch {
	case d == 0:
		return ""
	case d%Day == 0:
		return fmt.Sprint(int64(d/Day), "d")
	case d%time.Hour == 0:
		return fmt.Sprint(int64(d/time.Hour), "h")
	}
	return fmt.Sprint(int64((d+time.Minute-1)/time.Minute), "m")
}
