package nodes

import (
	"fmt"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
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
	for _, next := range f.Shape.Pools {
		spec.NodePools = append(spec.NodePools, nodePool(want, next))
	}
	if f.lone {
		standAlone(want, &spec)
	}
	return spec
}

func nodePool(want *model.Cluster, next model.PoolShape) upstream.NodePool {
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
		Probes:      probes(),
	}
	if heap := p.HeapMiB(); heap != model.HalfInMiB(p.Resources.Requests.Memory) {
		pool.JVM = fmt.Sprintf("-Xms%dM -Xmx%[1]dM", heap)
	}
	return pool
}

// joined passes a node that knows its manager. It also passes one that refuses the
// login, so that a password which is on its way takes no pod out of service.
const joined = `answer=$(curl --silent --insecure --noproxy '*' --user "$(</mnt/admin-credentials/username):$(</mnt/admin-credentials/password)" --write-out ' %%{http_code}' '%s/_cluster/health?local=true')
[[ $answer == *'"discovered_cluster_manager":true'* || $answer == *' 40'[13] ]]`

const securityHealth = "/_plugins/_security/health"

func probes() upstream.Probes {
	node := model.URL("localhost", upstream.HTTPPort)
	// The security plugin is up only once its node has joined and read the security index.
	started := []string{"curl", "--silent", "--fail", "--insecure", "--noproxy", "*", node + securityHealth}
	// The operator allows five minutes, plugin downloads included.
	const startupSeconds = 15 * 60
	return upstream.Probes{
		Startup: upstream.Probe{Command: started, InitialDelaySeconds: 1, PeriodSeconds: 2, TimeoutSeconds: 5, FailureThreshold: startupSeconds / 2},
		// The kubelet runs this at once when the other has passed. An election on a busy host
		// can take over ten seconds, and must not take every node out of the Service.
		Readiness: upstream.Probe{Command: []string{"bash", "-c", fmt.Sprintf(joined, node)}, InitialDelaySeconds: 1, PeriodSeconds: 5, TimeoutSeconds: 10, FailureThreshold: 6},
	}
}
