// Package repair does what the operator never will, so that undoing an edit heals a cluster.
package repair

import (
	"maps"

	appsv1 "k8s.io/api/apps/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/cluster/step"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// Replace deletes one pod that is due to go, or else a Deployment of Dashboards that cannot be updated.
func Replace(look *compose.Request, steps *step.Steps, runs *model.Cluster, base *model.Baseline) compose.Report {
	remove := func(o *compose.Object, group, resource, why string) compose.Report {
		right := rbacv1.PolicyRule{APIGroups: []string{group}, Resources: []string{resource}, ResourceNames: []string{o.Metadata.Name}, Verbs: []string{"delete"}}
		task := step.WithRight(runs, step.Replace, o.Metadata.UID, right, "--resource="+resource, "--name="+o.Metadata.Name, "--uid="+o.Metadata.UID)
		return steps.Run(task).Tell(v1alpha1.ReasonNodesStarting, o.Ref().String()+" "+why)
	}
	for _, pod := range base.Nodes.Pods {
		if why := dueToGo(base, pod); why != "" && !pod.Terminating() {
			return remove(pod.Object, "", "pods", why)
		}
	}
	if deployment := relabelled(look, runs, base); deployment != nil {
		return remove(deployment, "apps", "deployments", "selects its pods by their earlier labels, and is being replaced.")
	}
	return compose.Report{}
}

// dueToGo says why, of a pod that neither the operator nor its StatefulSet would delete.
func dueToGo(base *model.Baseline, pod upstream.Pod) string {
	set, digest := base.Nodes.Sets[pod.Pool()], base.Running.Spec.Pool(pod.Pool()).Annotations[model.DigestAnnotation]
	switch undone := digest == base.Journal.Settled[pod.Pool()] && !pod.Serves(); {
	case set.Object == nil:
	// A StatefulSet removes no unready pod while one before it is unready too.
	case base.Stopped:
		if set.Spec.Replicas == 0 && set.Status.Replicas > 1 && !pod.Serves() {
			return "is down and holds up the stop, so it is being deleted."
		}
	// Any sooner, its successor would be the same.
	case set.Spec.Template.Metadata.Annotations[model.DigestAnnotation] != digest || set.Status.ObservedGeneration < set.Metadata.Generation:
	// The operator restarts none while one is unready.
	case base.Outdated(pod) && (pod.Stuck() || undone):
		return "is down on an outdated spec, and is being replaced."
	// It upgrades a lone node, but restarts none, for fear of the quorum.
	case base.Running.Spec.Replicas() == 1 && set.Status.Replicas == 1 && base.Formed() && !base.Upgrading() && (base.Outdated(pod) || rebuilt(set, pod)):
		return "is the only node, and is being restarted. The cluster is down until it is back."
	}
	return ""
}

// rebuilt finds a template that the operator has changed by itself. One that differs
// only by the operator's mark is about to be given the pod's.
func rebuilt(set upstream.StatefulSet, pod upstream.Pod) bool {
	mark := pod.Annotation(upstream.LastAppliedAnnotation)
	return set.Status.Revision != "" && pod.Metadata.Labels[appsv1.ControllerRevisionHashLabelKey] != set.Status.Revision &&
		(mark == set.Spec.Template.Metadata.Annotations[upstream.LastAppliedAnnotation] || mark == "" || len(mark) > model.MaxMarkBytes)
}

// relabelled returns a Deployment on which each pass of the operator fails: it puts
// every label in the selector, which cannot change.
func relabelled(look *compose.Request, runs *model.Cluster, base *model.Baseline) *compose.Object {
	told := base.Running.Spec.Dashboards
	if !told.Enable {
		return nil
	}
	deployment := look.Get(runs.Ref(upstream.DeploymentKind, "dashboards"))
	selector := compose.As[struct {
		Spec struct {
			Selector struct {
				Labels map[string]string `json:"matchLabels"`
			} `json:"selector"`
		} `json:"spec"`
	}](deployment).Spec.Selector.Labels
	if len(selector) == 0 || deployment.Terminating() || maps.Equal(selector, model.Overlaid(runs.DashboardsLabels(), told.Labels)) {
		return nil
	}
	if controller := deployment.Controller(); controller == nil || string(controller.UID) != base.Cluster.Metadata.UID {
		return nil
	}
	return deployment
}
