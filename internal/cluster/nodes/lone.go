package nodes

import (
	"fmt"
	"slices"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/cluster/step"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

func validateCount(want *model.Cluster, r *compose.Report) {
	switch {
	case want.Pools[0].Nodes == 2:
		r.Refuse("spec.nodes", "must be 1, or 3 or more: two managers lose their quorum when either stops")
	case !want.Lone():
	case want.Production():
		r.Refuse("spec.nodes", "1 is only for the development profile, since a lone node is down for every edit; use 3 or more")
	case len(want.Pools) > 1:
		r.Refuse("spec.pools", "cannot be added to a lone node; set nodes to 3 or more")
	}
}

// guardLone lets a cluster go back to one node only while it has never run well with more.
func guardLone(want *model.Cluster, base *model.Baseline, r *compose.Report) {
	before, _ := base.Shape.Pool(want.Pools[0].Name)
	if want.Lone() && !want.Production() && before.Replicas > 1 && !base.Journal.Lone && (base.Applied == nil || *base.Applied.Spec.Nodes > 1) {
		r.Refuse("spec.nodes", "cannot go down from %d to 1, which has no room for a replica; use 3 or more. %s", before.Replicas, base.StartOver(want))
	}
}

// isLone also holds for a node that is to grow but has yet to form its cluster, which no other could.
func isLone(want *model.Cluster, base *model.Baseline) bool {
	return want.Lone() || !base.Gone() && !base.Formed() && slices.Contains(base.Running.Spec.Pool(string(want.Pools[0].Name)).Env, electsItself(want))
}

func electsItself(want *model.Cluster) v1alpha1.EnvVar {
	return v1alpha1.EnvVar{Name: upstream.InitialManagers, Value: v1alpha1.Text(want.Child(string(want.Pools[0].Name)) + "-0")}
}

// standAlone makes the first node form the cluster with no help.
func standAlone(want *model.Cluster, spec *upstream.ClusterSpec) {
	pool := &spec.NodePools[0]
	pool.Env = append(pool.Env, electsItself(want))
	// If the bootstrap node could be elected, it would take the only vote with it when it goes.
	spec.Bootstrap.Env = []v1alpha1.EnvVar{electsItself(want), {Name: "node.roles", Value: v1alpha1.Text(v1alpha1.RoleIngest)}}
	// Operator 3.0.0-alpha can remove that node at once. Its security Job then has only this one to reach, through the Service.
	// So until its volume says that the security index has been read once, the node is ready without it.
	const secured = "/usr/share/opensearch/data/secured"
	ask := "curl --silent --insecure --noproxy '*' " + model.URL("localhost", upstream.HTTPPort) + securityHealth
	pool.Probes.Startup.Command = []string{"bash", "-c", fmt.Sprintf("%s --fail || { [[ ! -e %s ]] && %[1]s; }", ask, secured)}
	pool.Probes.Readiness.Command[2] += fmt.Sprintf(" && { touch %s || true; } || [[ ! -e %[1]s && $answer == *'not initialized'* ]]", secured)
}

// Orders are for the Configure step.
func Orders(runs *model.Cluster) (o step.Orders) {
	if runs.Lone() {
		o.Args = []string{"--lone"}
	}
	return o
}
