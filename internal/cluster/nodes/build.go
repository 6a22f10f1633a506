package nodes

import (
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// The operator's default is the floating busybox:latest.
const helperImage = "library/busybox:1.37.0"

// Build starts the operator's spec, which other features add to.
func Build(want *model.Cluster, f Facts) upstream.ClusterSpec {
	spec := upstream.ClusterSpec{
		General: upstream.General{
			// The generated certificate names only a Service called like the cluster.
			ServiceName: want.Name, Version: string(want.Spec.Version), HTTPPort: upstream.HTTPPort,
			ImagePullSecrets: want.PullSecrets(), ServiceAccount: string(want.Spec.ServiceAccountName), SetVMMaxMapCount: want.Spec.PodSecurity == v1alpha1.Privileged,
			PodSecurityContext: want.PodSecurityContext(), SecurityContext: want.ContainerSecurityContext(),
		},
		// The operator stores an omitted value as false, and then drains nothing.
		ConfMgmt:   upstream.ConfMgmt{SmartScaler: true},
		Bootstrap:  bootstrap(want, f.reattached),
		InitHelper: upstream.InitHelper{Image: path.Join(want.Registry(), helperImage), Resources: want.HelperResources()},
	}
	if want.Env.ImageRegistry != "" {
		spec.General.DefaultRepo = want.Registry() + "/opensearchproject"
	}
	if want.Spec.Image.Name != "" {
		spec.General.Image = want.Image()
	}
	for i, next := range f.Shape.Pools {
		spec.NodePools = append(spec.NodePools, nodePool(want, next, i == 0))
	}
	return spec
}

func nodePool(want *model.Cluster, next model.PoolShape, first bool) upstream.NodePool {
	p, wanted := want.Pool(next.Name)
	if !wanted {
		p.Resources = want.Spec.Resources
	}
	pool := upstream.NodePool{
		Scheduling: model.Scheduling(p.Placement),
		Component:  string(next.Name),
		Replicas:   next.Replicas,
		Roles:      compose.Strings(slices.Sorted(slices.Values(next.Roles))),
		DiskSize:   intstr.FromString(model.CanonicalSize(next.Storage.Size)),
		// accessModes has no default once pvc is present.
		Persistence: &upstream.Persistence{PVC: &upstream.PVC{StorageClass: string(next.Storage.StorageClassName), AccessModes: []string{string(corev1.ReadWriteOnce)}}},
		Resources:   model.Requirements(p.Resources),
		PDB:         budget(want, first),
		Probes:      probes(),
	}
	if model.IsTrue(p.Placement.SpreadAcrossZones) {
		pool.TopologySpread = []corev1.TopologySpreadConstraint{{
			MaxSkew: 1, TopologyKey: corev1.LabelTopologyZone,
			// DoNotSchedule would strand every pod where hosts have no zone.
			WhenUnsatisfiable: corev1.ScheduleAnyway,
			LabelSelector:     &metav1.LabelSelector{MatchLabels: map[string]string{upstream.ClusterLabel: want.Name, upstream.PoolLabel: string(next.Name)}},
		}}
	}
	return pool
}

func budget(want *model.Cluster, firstPool bool) upstream.PDB {
	budget := want.Spec.PodDisruptionBudget
	// A count that suits the first pool could freeze a smaller one.
	if least := budget.MinAvailable; !firstPool && least != nil && least.Type == intstr.Int {
		return upstream.PDB{Enable: true, MaxUnavailable: new(intstr.FromInt32(1))}
	}
	return upstream.PDB{Enable: model.IsSet(budget), MinAvailable: budget.MinAvailable, MaxUnavailable: budget.MaxUnavailable}
}

// probes ask the security plugin, which is up only once its node has joined and
// read the security index. That needs no login, so a password that is on its way
// takes no pod out of service.
func probes() upstream.Probes {
	command := []string{"curl", "--silent", "--fail", "--insecure", "--noproxy", "*", model.URL("localhost", upstream.HTTPPort) + "/_plugins/_security/health"}
	// The operator allows five minutes, plugin downloads included.
	const startupSeconds = 15 * 60
	return upstream.Probes{
		Startup: upstream.Probe{Command: command, InitialDelaySeconds: 1, PeriodSeconds: 2, TimeoutSeconds: 5, FailureThreshold: startupSeconds / 2},
		// The kubelet runs this at once when the other has passed.
		Readiness: upstream.Probe{Command: command, InitialDelaySeconds: 1, PeriodSeconds: 10, TimeoutSeconds: 10, FailureThreshold: 3},
	}
}
