package standin

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
	"github.com/functionopensearch/function-opensearch/test/object"
)

// Store is a control plane.
type Store interface {
	// Find returns an object, or nil.
	Find(kind compose.Kind, id string) *object.Object
	FindAll(kind compose.Kind, namespace string) []*object.Object
	// Put creates or updates an object, with its status.
	Put(o *object.Object)
	Remove(o *object.Object)
}

// Operator plays operator 3.0.0-alpha, with the StatefulSet controller and a
// kubelet, as test/live has seen them. Its one host has 32Gi.
type Operator struct {
	store   Store
	cluster *object.Object
	spec    upstream.ClusterSpec
	status  upstream.ClusterStatus
	// busy means that this step changed something.
	busy bool
}

// Step moves a cluster on by one event, and sets its status. It reports whether
// there may be more to do.
func Step(store Store, cluster *object.Object) (busy bool) {
	whole := object.As[upstream.Cluster](cluster.Object)
	o := &Operator{store: store, cluster: cluster, spec: whole.Spec, status: whole.Status}
	o.secure()
	for _, volume := range Volumes(cluster) {
		if store.Find(upstream.VolumeClaimKind, object.ID(volume)) == nil {
			store.Put(object.Patch(volume, "status: {phase: Bound}"))
		}
	}
	var pools []*pool
	for _, spec := range o.spec.NodePools {
		pools = append(pools, o.runPool(spec))
	}
	o.removePools()
	o.bootstrap(pools[0])
	o.restart(pools)
	for _, p := range pools {
		p.report()
	}
	o.report(pools)
	return o.busy
}

func (o *Operator) id(suffix string) string { return object.ID(o.cluster) + "-" + suffix }

func (o *Operator) create(child *object.Object) {
	child.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(o.cluster, o.cluster.GroupVersionKind())})
	o.put(child)
}

func (o *Operator) put(child *object.Object) {
	o.store.Put(child)
	o.busy = true
}

func (o *Operator) remove(child *object.Object) {
	if child != nil {
		o.store.Remove(child)
		o.busy = true
	}
}

func hash(values ...any) string {
	return fmt.Sprintf("%.5x", sha256.Sum256(object.Must(json.Marshal(values))))
}

func (o *Operator) password(secret string) string {
	if secret == "" {
		return ""
	}
	return object.Data(o.store.Find(compose.Secret, o.cluster.GetNamespace()+"/"+secret))["password"]
}

const (
	podSpec = "{restartPolicy: Never, containers: [{name: opensearch, image: opensearch}]}"
	// JobFailed is a patch that marks a Job as having failed.
	JobFailed = `status: {active: 0, ready: 0, failed: 1, startTime: "2026-01-01T00:00:00Z", conditions: [{type: FailureTarget, status: "True"}, {type: Failed, status: "True"}]}`
	// JobComplete is a patch that marks a Job as having succeeded.
	JobComplete = `status: {active: 0, ready: 0, startTime: "2026-01-01T00:00:00Z", completionTime: "2026-01-01T00:01:00Z", conditions: [{type: SuccessCriteriaMet, status: "True"}, {type: Complete, status: "True"}]}`
)

// secure writes the Secrets, and runs the security Job again for a new password.
func (o *Operator) secure() {
	if http := o.spec.Security.TLS.HTTP; http != nil && http.Generate && o.store.Find(compose.Secret, o.id("http-cert")) == nil {
		o.create(httpCertificate(o.cluster, http))
		o.create(adminCertificate(o.cluster))
	}
	copied := o.password(o.cluster.GetName() + "-admin-password")
	password := cmp.Or(o.password(o.spec.Security.Config.AdminCredentialsSecret.Name), copied, GeneratedPassword(o.cluster))
	checksum := hash(password, o.password(o.spec.Dashboards.CredentialsSecret.Name))

	job := o.store.Find(upstream.JobKind, o.id("securityconfig-update"))
	switch {
	case job == nil || job.GetAnnotations()["securityconfig/checksum"] != checksum:
		o.remove(job)
		o.create(object.New("batch/v1", "Job", o.id("securityconfig-update"),
			"{metadata: {annotations: {securityconfig/checksum: %q}}, spec: {template: {spec: %s}}, status: {active: 1}}", checksum, podSpec))
	case object.At(job, "status.conditions") == nil:
		o.put(object.Patch(job, JobComplete))
	}
	if copied != password {
		o.create(object.Secret(o.id("admin-password"), "username", "admin", "password", password))
	}
}

// removePools leaves an empty StatefulSet, which the operator cannot delete.
func (o *Operator) removePools() {
	for _, set := range o.store.FindAll(upstream.StatefulSetKind, o.cluster.GetNamespace()) {
		labels, replicas := set.GetLabels(), object.As[upstream.StatefulSet](set.Object).Spec.Replicas
		wanted := slices.ContainsFunc(o.spec.NodePools, func(p upstream.NodePool) bool { return p.Component == labels[upstream.PoolLabel] })
		if wanted || replicas == 0 || labels[upstream.ClusterLabel] != o.cluster.GetName() {
			continue
		}
		for i := range replicas {
			o.remove(o.store.Find(upstream.PodKind, fmt.Sprint(object.ID(set), "-", i)))
		}
		o.remove(set)
	}
}

// bootstraps is false where admission would add a toleration to the bootstrap
// pod's own, since the operator then creates it again and again.
func (o *Operator) bootstraps() bool {
	tolerations := o.spec.Bootstrap.Tolerations
	tolerates := func(taint string) bool {
		return slices.ContainsFunc(tolerations, func(t v1alpha1.Toleration) bool {
			return slices.Contains([]string{"", taint}, t.Key) && slices.Contains([]string{"", "NoExecute"}, t.Effect)
		})
	}
	return o.status.Initialized || len(tolerations) == 0 || tolerates("node.kubernetes.io/not-ready") && tolerates("node.kubernetes.io/unreachable")
}

func (o *Operator) bootstrap(managers *pool) {
	pod, volume := o.store.Find(upstream.PodKind, o.id("bootstrap-0")), o.store.Find(upstream.VolumeClaimKind, o.id("bootstrap-data"))
	switch {
	case o.status.Initialized:
		o.remove(pod)
		o.remove(volume)
	case pod == nil:
		labels := fmt.Sprintf("metadata: {labels: {%s: %q}}", upstream.ClusterLabel, o.cluster.GetName())
		o.create(object.New("v1", "PersistentVolumeClaim", o.id("bootstrap-data"), "{%s, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}, status: {phase: Bound}}", labels))
		o.create(object.New("v1", "Pod", o.id("bootstrap-0"), "{%s, spec: %s, %s}", labels, podSpec, PodReady))
	case managers.counted() == managers.spec.Replicas:
		o.status.Initialized, o.busy = true, true
	}
}

// restart deletes one outdated pod when all count as ready.
func (o *Operator) restart(pools []*pool) {
	// A budget with no bound is an error, which ends the operator's pass.
	if o.busy || o.spec.NodePools[0].PDB.Enable || !o.status.Initialized || slices.ContainsFunc(pools, func(p *pool) bool { return p.counted() != p.spec.Replicas }) {
		return
	}
	for _, p := range pools {
		if i := slices.IndexFunc(p.pods, p.outdated); i >= 0 {
			// It restarts no lone node, but does upgrade one.
			if o.status.Components = []upstream.Component{{Component: "RollingRestart", Status: "InProgress"}}; o.spec.Replicas() == 1 && o.status.Version == o.spec.General.Version {
				return
			}
			o.remove(p.pods[i])
			p.pods[i] = p.newPod(i)
			return
		}
	}
	// It never goes down.
	if o.status.Components = nil; o.status.Version < o.spec.General.Version {
		o.status.Version = o.spec.General.Version
	}
}

var recordedReady = Recorded("cluster-ready")

func (o *Operator) report(pools []*pool) {
	var counted, down int32
	for _, p := range pools {
		counted, down = counted+p.counted(), down+int32(len(p.pods))-p.count(isReady) //nolint:gosec // A pool is small.
	}
	status, _ := recordedReady.DeepCopy().Object["status"].(map[string]any)
	version := cmp.Or(o.status.Version, o.spec.General.Version)
	status["availableNodes"], status["version"], status["initialized"] = int64(counted), version, o.status.Initialized
	if version != o.spec.General.Version {
		status["phase"] = "UPGRADING"
	}
	switch {
	case 2*pools[0].count(isReady) <= pools[0].spec.Replicas:
		status["health"] = "unknown"
	case down > 0:
		status["health"] = "yellow"
	}
	status["componentsStatus"] = []any{}
	if len(o.status.Components) > 0 && o.status.Components[0].Component == "RollingRestart" {
		status["componentsStatus"] = object.Value("[{component: RollingRestart, status: InProgress}]")
	}
	o.cluster.Object["status"] = status
}
