// Package step is the one mechanism for the Jobs by which a feature calls OpenSearch
// or Kubernetes. What a step is to do goes in the journal first, then its Job runs,
// and the Job goes once the journal has been seen to hold its outcome.
package step

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	batchv1 "k8s.io/api/batch/v1"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/job/report"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// Names of the steps, which are also the program's subcommands.
const (
	Trial     = "trial"
	Inspect   = "inspect"
	Snapshot  = "snapshot"
	Drain     = "drain"
	Replace   = "replace"
	Correct   = "correct"
	Mark      = "mark"
	Configure = "configure"
	Restore   = "restore"
	Watch     = "watch"
)

const (
	// Label has the step's name, on its Jobs and their pods.
	Label            = v1alpha1.Group + "/step"
	instanceLabel    = "app.kubernetes.io/instance"
	digestAnnotation = v1alpha1.Group + "/job"

	// A Job that has failed is run again when it expires. These are in seconds.
	retrySoon  = 30
	retryLater = 600
)

// ownKey matches the key of a step's Job, or of what lives beside it.
var ownKey = regexp.MustCompile(`^(` + strings.Join([]string{Trial, Inspect, Snapshot, Drain, Replace, Correct, Mark, Configure, Restore, Watch}, "|") + `)-([0-9]+|network-policy|account|role|role-binding)$`)

// Steps is one call's pass over the steps.
type Steps struct {
	// Journal is the next one.
	Journal model.Journal
	// Items has the Jobs, and drops those of the steps that do not run.
	Items compose.Overrides
	// Served is that of the nodes that run.
	Served model.Served
	// Equipment is the journal's Equipped, once the steps' users are as they should be.
	Equipment string

	look *compose.Request
	want *model.Cluster
	base *model.Baseline
}

// Open puts each step to rest, but for those whose work lasts.
func Open(look *compose.Request, want *model.Cluster, base *model.Baseline) *Steps {
	s := &Steps{Journal: base.Journal, Items: compose.Overrides{}, look: look, want: want, base: base}
	for key, o := range base.Composed {
		// A render runs no step, and leaves those that it is shown.
		if !look.Live() && (ownKey.MatchString(key) || key == KeyPasswords) {
			s.Items.Put(compose.Item{Key: key, Ref: o.Ref(), Deferred: true})
		} else if ownKey.MatchString(key) && o.Annotation(compose.OwnerAnnotation) != "" {
			s.Items[key] = nil
		}
	}
	if !look.Live() {
		return s
	}
	s.Journal.Runs, s.Equipment = map[string]model.Run{}, equipment(base)
	for name, run := range base.Journal.Runs {
		if name != Drain && name != Configure {
			run = model.Run{Number: run.Number}
		}
		s.Journal.Runs[name] = run
	}
	s.Journal.Starting = s.Journal.Starting && (!base.Nodes.Whole || !base.Answering())
	if base.Settled() && !base.Stopped {
		s.Journal.Settled, s.Journal.Lone = map[string]string{}, base.Running.Spec.Replicas() == 1
		for _, pool := range base.Running.Spec.NodePools {
			s.Journal.Settled[pool.Component] = pool.Annotations[model.DigestAnnotation]
		}
	}
	return s
}

// Possible reports whether there is a cluster of ours to run steps on.
func (s *Steps) Possible() bool {
	return s.base.Composed[model.KeyCluster] != nil && !s.base.Gone() && !s.look.XR.Terminating() && s.look.Live()
}

// Annotations has the journal, unless that is empty.
func (s *Steps) Annotations() map[string]string {
	text := model.JSON(s.Journal)
	if text == "{}" && s.base.Composed[model.KeyCluster].Annotation(model.JournalAnnotation) == "" {
		return nil
	}
	return map[string]string{model.JournalAnnotation: text}
}

// Moved reports whether this pass writes to the journal, or creates what a step needs.
func (s *Steps) Moved() bool {
	for key, item := range s.Items {
		if item != nil && !item.Deferred && s.base.Composed[key] == nil {
			return true
		}
	}
	return s.Annotations()[model.JournalAnnotation] != s.base.Cluster.Annotation(model.JournalAnnotation)
}

// Task is what a step is to do.
type Task struct {
	Name string
	// Subject identifies the work. Success counts only for the same subject.
	Subject string
	// Job is asked for only while there is work to do. Nil notes the subject, and runs nothing yet.
	Job func() batchv1.JobSpec
	// Beside are created before the Job, and go with it.
	Beside []compose.Item
}

// State is how a task stands.
type State struct {
	// Report is of the last Job that ended, even while the next one runs.
	report.Report

	// Trouble says why the Job's pod cannot start.
	Trouble compose.Findings
	// Logs is the command that shows the step's output. It names no one Job, so that status rests.
	Logs string
}

// Done reports whether the task has succeeded.
func (s State) Done() bool { return s.Outcome == report.Done }

// Failed reports whether its last Job has failed.
func (s State) Failed() bool { return s.Outcome == report.Failed }

// Why is the last report, fit for a message.
func (s State) Why() string { return compose.Quote(s.Message) }

// Run moves a task on.
func (s *Steps) Run(task Task) State {
	run, state := s.base.Journal.Runs[task.Name], State{}
	if run.Subject != task.Subject {
		run = model.Run{Number: run.Number + 1, Subject: task.Subject}
		s.keep(task.Beside)
	} else if run.Outcome != report.Done && task.Job != nil {
		s.keep(task.Beside)
		state = s.follow(task, &run)
	}
	s.Journal.Runs[task.Name] = run
	state.Outcome, state.Message = run.Outcome, run.Message
	state.Logs = "`kubectl -n " + s.want.Namespace + " logs --tail=100 -l " + Label + "=" + task.Name + "," + instanceLabel + "=" + s.want.Name + "`"
	return state
}

// Started reports whether a step has a Job.
func Started(base *model.Baseline, name string) bool {
	return base.Composed[keyOf(name, base.Journal.Runs[name])] != nil
}

func keyOf(name string, run model.Run) string { return name + "-" + strconv.Itoa(run.Number) }

// Pause keeps a step's subject, and forgets that it has succeeded.
func (s *Steps) Pause(name string) {
	if run := s.Journal.Runs[name]; run.Outcome == report.Done {
		s.Journal.Runs[name] = model.Run{Number: run.Number + 1, Subject: run.Subject}
	}
}

func (s *Steps) keep(beside []compose.Item) {
	for _, item := range beside {
		item.After = cmp.Or(item.After, model.KeyCluster)
		s.Items.Put(item)
	}
}

// Labels select the Jobs and pods of a step.
func Labels(want *model.Cluster, name string) map[string]string {
	return map[string]string{Label: name, instanceLabel: want.Name}
}

func (s *Steps) follow(task Task, run *model.Run) (state State) {
	key, spec := keyOf(task.Name, *run), task.Job()
	maps.Copy(spec.Template.Labels, Labels(s.want, task.Name))
	spec.BackoffLimit, spec.TTLSecondsAfterFinished = new(int32(0)), new(int32(retrySoon))
	if task.Name == Trial || task.Name == Snapshot {
		spec.TTLSecondsAfterFinished = new(int32(retryLater))
	}
	digest, job := model.Digest(task.Subject+model.JSON(spec)), s.base.Composed[key]
	item := compose.Item{
		Key: key, Ref: s.want.Ref(upstream.JobKind, key), Labels: Labels(s.want, task.Name), Annotations: map[string]string{digestAnnotation: digest}, Spec: spec,
		// A Job's template cannot change, so one that exists is kept as it is.
		After: model.KeyCluster, Deferred: job != nil || !s.mayStart(task, key),
	}
	switch {
	case job == nil:
	case job.Terminating() || job.Annotation(digestAnnotation) != digest:
		run.Number++
		return state
	default:
		state = s.read(job, run)
	}
	s.Items.Put(item)
	return state
}

// mayStart keeps two Jobs of a step apart, since the earlier could undo the later.
func (s *Steps) mayStart(task Task, key string) bool {
	earlier := slices.ContainsFunc(s.look.List(upstream.JobKind.Matching(s.want.Namespace, Labels(s.want, task.Name))), func(job *compose.Object) bool {
		return job.Metadata.Name != s.want.Child(key) && !ended(job)
	})
	return !earlier && !slices.ContainsFunc(task.Beside, func(item compose.Item) bool { return s.base.Composed[item.Key] == nil })
}
