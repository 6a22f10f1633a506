package standin

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/functionopensearch/function-opensearch/internal/upstream"
	"github.com/functionopensearch/function-opensearch/test/object"
)

// The statuses of a pod, as fields of a patch.
const (
	PodReady         = `status: {phase: Running, conditions: [{type: Ready, status: "True"}], containerStatuses: [{name: opensearch, image: opensearch, ready: true, state: {running: {}}}]}`
	PodStarting      = `status: {phase: Running, conditions: [{type: Ready, status: "False"}], containerStatuses: [{name: opensearch, image: opensearch, ready: false, state: {running: {}}}]}`
	PodUnschedulable = `status: {phase: Pending, containerStatuses: null, conditions: [{type: PodScheduled, status: "False", reason: Unschedulable, message: "0/1 nodes are available: 1 Insufficient memory."}]}`
)

const (
	podCannotPull = `status: {phase: Pending, conditions: [{type: Ready, status: "False"}], containerStatuses: [{name: opensearch, image: %q, ready: false, state: {waiting: {reason: ImagePullBackOff}}}]}`
	podCrashing   = `status: {phase: Running, conditions: [{type: Ready, status: "False"}], containerStatuses: [{name: opensearch, image: opensearch, ready: false, restartCount: 2,
		state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {reason: Error, exitCode: 1}}}]}`

	revisionLabel = "controller-revision-hash"
	// builtFrom stands for all of a pod template but its annotations.
	builtFrom = "opensearch.org/config"
)

var hostMemory = resource.MustParse("32Gi")

// pool is a StatefulSet with its pods.
type pool struct {
	*Operator

	spec upstream.NodePool
	set  *object.Object
	pods []*object.Object
}

func (o *Operator) runPool(spec upstream.NodePool) *pool {
	p := &pool{Operator: o, spec: spec, set: o.store.Find(upstream.StatefulSetKind, o.id(spec.Component))}
	created := p.set == nil
	p.writeSet()
	for i := 0; ; i++ {
		pod := o.store.Find(upstream.PodKind, p.podID(i))
		switch {
		case i >= int(spec.Replicas) && pod == nil:
			return p
		case i >= int(spec.Replicas) && p.count(isReady) < spec.Replicas:
			// A StatefulSet removes no pod while one that stays is unready.
		case i >= int(spec.Replicas):
			o.remove(pod)
			continue
		case pod == nil && i > 0 && (created || !isReady(p.pods[0]) && object.At(p.set, "status.replicas") == int64(1)):
			// The first pod starts alone, and has the template as it was created.
			return p
		case pod == nil && i > 0 && !starts(p.pods[i-1]):
			// Pods are created in order.
			return p
		case pod == nil:
			pod = p.newPod(i)
		case !isReady(pod) && starts(pod) && o.bootstraps():
			o.put(object.Patch(pod, "{"+PodReady+"}"))
		}
		p.pods = append(p.pods, pod)
	}
}

func (p *pool) podID(ordinal int) string { return p.id(fmt.Sprint(p.spec.Component, "-", ordinal)) }

func (p *pool) labels() map[string]string {
	return map[string]string{upstream.ClusterLabel: p.cluster.GetName(), upstream.PoolLabel: p.spec.Component}
}

func (p *pool) template() map[string]string {
	return object.As[map[string]string](object.At(p.set, "spec.template.metadata.annotations"))
}

// writeSet leaks the operator's own annotation into the template of a new
// StatefulSet, and writes the wanted template over it on the next step.
func (p *pool) writeSet() {
	general, s := p.Operator.spec.General, p.spec
	annotations := map[string]string{builtFrom: hash(
		general.Version, general.Image, general.AdditionalConfig, general.PluginsList, general.Keystore, general.SetVMMaxMapCount, general.PodSecurityContext,
		general.ServiceAccount, general.Monitoring.Enable, p.Operator.spec.InitHelper, s.Scheduling, s.Roles, s.Resources, s.Env, s.AdditionalConfig, s.Probes, s.TopologySpread,
		s.JVM, s.Labels, s.Affinity,
	)}
	maps.Copy(annotations, s.Annotations)
	if p.set == nil {
		annotations[upstream.LastAppliedAnnotation] = "UEsDB" + hash(annotations)
	} else if maps.Equal(annotations, p.template()) && object.At(p.set, "spec.replicas") == int64(s.Replicas) {
		return
	}
	set := object.New("apps/v1", "StatefulSet", p.id(s.Component), "spec: {replicas: %d, template: {spec: {containers: [{name: opensearch, image: opensearch}]}}}", s.Replicas)
	set.SetLabels(p.labels())
	object.Merge(set.Object, map[string]any{"status": object.At(p.set, "status"), "spec": map[string]any{
		"selector": map[string]any{"matchLabels": object.Plain(p.labels())},
		"template": map[string]any{"metadata": map[string]any{"labels": object.Plain(p.labels()), "annotations": object.Plain(annotations)}},
	}})
	p.create(set)
	p.set = set
}

func (p *pool) newPod(ordinal int) *object.Object {
	general, status := p.Operator.spec.General, PodStarting
	image := "opensearch:" + general.Version
	switch memory, _ := resource.ParseQuantity(p.spec.Resources.Requests["memory"]); {
	case memory.Cmp(hostMemory) > 0, p.spec.Affinity != nil && p.spec.Replicas > 1:
		status = PodUnschedulable
	case general.Version == MissingVersion:
		status = fmt.Sprintf(podCannotPull, image)
	case general.AdditionalConfig[UnknownSetting]+p.spec.AdditionalConfig[UnknownSetting] != "":
		status = podCrashing
	}
	pod, labels := object.New("v1", "Pod", p.podID(ordinal), "{spec: {containers: [{name: opensearch, image: %q}]}, %s}", image, status), p.labels()
	labels[revisionLabel] = hash(p.template())
	pod.SetLabels(labels)
	pod.SetAnnotations(p.template())
	p.create(pod)
	return pod
}

func isReady(pod *object.Object) bool {
	return object.Text(pod, "status.conditions.0.type") == "Ready" && object.Text(pod, "status.conditions.0.status") == "True"
}

func starts(pod *object.Object) bool {
	return object.At(pod, "status.containerStatuses.0.state.running") != nil
}

func isScheduled(pod *object.Object) bool { return object.At(pod, "status.containerStatuses") != nil }

func (p *pool) outdated(pod *object.Object) bool {
	return pod.GetLabels()[revisionLabel] != hash(p.template())
}

func (p *pool) count(holds func(*object.Object) bool) (n int32) {
	for _, pod := range p.pods {
		if holds(pod) {
			n++
		}
	}
	return n
}

// counted is the operator's count of ready pods, in which a pod with no
// container has none that is unready.
func (p *pool) counted() int32 {
	return p.count(func(pod *object.Object) bool { return isReady(pod) || !isScheduled(pod) })
}

func (p *pool) report() {
	set := p.store.Find(upstream.StatefulSetKind, object.ID(p.set))
	if set == nil {
		return
	}
	before, all := set.DeepCopy(), len(p.pods)
	object.Patch(set, fmt.Sprintf("status: {observedGeneration: %d, replicas: %d, readyReplicas: %d, updatedReplicas: %d, updateRevision: %q}",
		set.GetGeneration(), all, p.count(isReady), all-int(p.count(p.outdated)), hash(p.template())))
	counts := func(o *object.Object) any { return object.As[upstream.StatefulSet](o.Object).Status }
	if !reflect.DeepEqual(counts(before), counts(set)) {
		p.put(set)
	}
}

// StatefulSet is that of a cluster's only pool, if its recorded status is true.
func StatefulSet(cluster *object.Object) *object.Object {
	whole := object.As[upstream.Cluster](cluster.Object)
	set := object.New("apps/v1", "StatefulSet", object.ID(cluster)+"-nodes", `{metadata: {labels: {%s: %q, %s: nodes}}, spec: {replicas: 3}, status: {replicas: 3, updatedReplicas: 3, readyReplicas: %d}}`,
		upstream.ClusterLabel, cluster.GetName(), upstream.PoolLabel, whole.Status.AvailableNodes)
	return object.Patch(set, "spec: {template: {metadata: {annotations: "+string(object.Must(json.Marshal(whole.Spec.NodePools[0].Annotations)))+"}}}")
}
