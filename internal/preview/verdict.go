package preview

import (
	"fmt"
	"slices"
	"strings"

	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/manifest"
	"github.com/functionopensearch/function-opensearch/internal/tree"
)

// Effect is one thing that applying a claim does. The words are API, for JSON and --fail-on.
type Effect string

// Effects.
const (
	None    Effect = "none"
	Apply   Effect = "apply"
	Create  Effect = "create"
	Adopt   Effect = "adopt"
	Add     Effect = "add"
	Grow    Effect = "grow"
	Restart Effect = "restart"
	Drain   Effect = "drain"
	Remove  Effect = "remove"
	Stop    Effect = "stop"
	Start   Effect = "start"
	Restore Effect = "restore"
	Delete  Effect = "delete"
	Wait    Effect = "wait"
	Unknown Effect = "unknown"
	Refuse  Effect = "refuse"
)

// Effects lists them all, the gravest last.
var Effects = []Effect{None, Apply, Create, Adopt, Add, Grow, Restore, Restart, Drain, Remove, Stop, Start, Delete, Wait, Unknown, Refuse}

// Verdict is what applying one claim would do.
type Verdict struct {
	Kind      string   `json:"kind"`
	Namespace string   `json:"namespace,omitempty"`
	Name      string   `json:"name"`
	Effects   []Effect `json:"effects"`
	// Counts has, by effect, the nodes or disks that it concerns.
	Counts  map[Effect]int32 `json:"counts,omitempty"`
	Summary string           `json:"summary"`
	// Reasons are why it is refused, waits or cannot be told.
	Reasons []string `json:"reasons,omitempty"`
	// Warnings are those that the edit brings.
	Warnings []string      `json:"warnings,omitempty"`
	Changes  []tree.Change `json:"changes,omitempty"`

	ref, cluster compose.Ref
}

func verdictOn(ref compose.Ref) Verdict {
	return Verdict{Kind: ref.Kind.Name, Namespace: ref.Namespace, Name: ref.Name, ref: ref}
}

func (s *subject) verdict() Verdict { return verdictOn(manifest.Ref(s.applied)) }

// ID is the namespace and the name.
func (v Verdict) ID() string { return strings.TrimPrefix(v.Namespace+"/"+v.Name, "/") }

// Has reports whether it has an effect.
func (v Verdict) Has(effect Effect) bool { return slices.Contains(v.Effects, effect) }

func (v *Verdict) say(effect Effect, clause string) {
	if v.Summary != "" {
		v.Summary += "; "
	}
	if v.Summary += clause; !v.Has(effect) {
		v.Effects = append(v.Effects, effect)
	}
}

// count says an effect on some nodes or disks, if there are any.
func (v *Verdict) count(effect Effect, verb string, n int32, thing, more string) {
	if n == 0 {
		return
	}
	if v.Counts == nil {
		v.Counts = map[Effect]int32{}
	}
	v.Counts[effect] += n
	v.say(effect, verb+" "+counted(int(n), thing)+more)
}

func counted(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return fmt.Sprint(n, " ", thing)
}

func (v Verdict) refused(problems compose.Problems) Verdict {
	v.Reasons = strings.Split(problems.String(), "\n")
	v.say(Refuse, "refused")
	return v
}

func (v Verdict) concluded() Verdict {
	switch {
	case len(v.Effects) > 0:
	case len(v.Changes) > 0:
		v.say(Apply, "applies at once")
	default:
		v.say(None, "no change")
	}
	return v
}
