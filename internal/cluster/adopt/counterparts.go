package adopt

import (
	"regexp"
	"strings"
	"sync"

	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
)

// Counterpart is what we have for a part of the operator's spec.
type Counterpart struct {
	// Field is ours, if it can say the same.
	Field string
	// Advice is for a part that no field can.
	Advice string
}

const (
	pool   = `nodePools\[(?P<pool>[^]]*)\]\.`
	remove = ", so remove it there first"
	// ofPool stands for spec or for one of spec.pools.
	ofPool = "POOL"
)

// counterparts are tried in order, on a path without its "spec.".
var counterparts = []struct {
	path string
	Counterpart
}{
	{`general\.additionalConfig\.(?P<key>.*)`, Counterpart{Field: "spec.settings[$key]"}},
	{`general\.pluginsList`, Counterpart{Field: "spec.plugins"}},
	{`general\.image$`, Counterpart{Field: "spec.image.name and spec.version"}},
	{`(general|dashboards)\.imagePullSecrets`, Counterpart{Field: "spec.image.pullSecrets"}},
	{`general\.serviceAccount`, Counterpart{Field: "spec.serviceAccountName"}},
	{`general\.monitoring(\.enable)?$`, Counterpart{Field: "spec.monitoring"}},
	{`general\.snapshotRepositories`, Counterpart{Field: "spec.snapshots"}},
	{`security\.config\.adminCredentialsSecret\b`, Counterpart{Field: "spec.adminCredentialsSecret"}},
	{`security\.config\.adminSecret`, Counterpart{Field: "spec.tls.adminSecretName"}},
	{`security\.tls\.http\.secret`, Counterpart{Field: "spec.tls.secretName"}},
	{`security\.tls\.http\.adminDn`, Counterpart{Field: "spec.tls.adminDn"}},
	{`security\.tls\.http\.generate`, Counterpart{Field: "spec.tls.source"}},
	{`security\.tls\.http\.customFQDN`, Counterpart{Field: "spec.expose.api.host"}},
	{`dashboards\.enable`, Counterpart{Field: "spec.dashboards.enabled"}},
	{`dashboards\.(?P<key>replicas|resources.*)`, Counterpart{Field: "spec.dashboards.$key"}},
	{`dashboards\.additionalConfig\.(?P<key>.*)`, Counterpart{Field: "spec.dashboards.settings[$key]"}},
	{`dashboards\.opensearchCredentialsSecret`, Counterpart{Field: "spec.dashboardCredentialsSecret"}},
	{pool + `additionalConfig\.(?P<key>.*)`, Counterpart{Field: ofPool + ".settings[$key]"}},
	{pool + `(?P<key>resources.*)`, Counterpart{Field: ofPool + ".$key"}},
	{pool + `jvm`, Counterpart{Field: ofPool + ".heap"}},
	{pool + `(?P<key>nodeSelector|tolerations|priorityClassName)`, Counterpart{Field: ofPool + ".placement.$key"}},
	{pool + `env`, Counterpart{Field: "spec.env"}},
	{pool + `(?P<key>labels|annotations)`, Counterpart{Field: "spec.podMetadata.$key"}},
	{pool + `pdb`, Counterpart{Field: "spec.podDisruptionBudget"}},

	{`general\.serviceName`, Counterpart{Advice: "the Service has the cluster's name here, so set it to that there first, and give clients the new address or a Service of your own"}},
	{`general\.httpPort`, Counterpart{Advice: "the port is always 9200, so set it to that there first, and tell the clients"}},
	{`general\.defaultRepo|initHelper\.(image|version)|dashboards\.image$`, Counterpart{Advice: "the platform's environment.imageRegistry names a mirror, so have it set that, or remove this there first"}},
	{`general\.drainDataNodes`, Counterpart{Advice: "a restart here moves no shard, and a node that leaves is always drained" + remove}},
	{`general\.keystore`, Counterpart{Advice: "only the keys of spec.snapshots go in the keystore" + remove}},
	{`(general|dashboards)\.additionalVolumes`, Counterpart{Advice: "spec.files mounts a ConfigMap for the nodes, and nothing else is mounted" + remove}},
	{`general\.monitoring`, Counterpart{Advice: "spec.monitoring brings its own user and plugin, and the platform's labels" + remove}},
	{`(general|dashboards)\.(podS|s)ecurityContext`, Counterpart{Advice: "spec.podSecurity decides this" + remove}},
	{`bootstrap`, Counterpart{Advice: "a cluster that has formed does not use it" + remove}},
	{`security\.config\.securityConfigSecret`, Counterpart{Advice: "it is not uploaded here, and what it alone defines would be lost, so put its logins in spec.users, sso and groups, and remove it there first"}},
	{`security\.tls\.transport\.adminDn`, Counterpart{Advice: "operator 3.0 reads it from security.tls.http, so move it there first"}},
	{`security\.tls\.transport\.(secret|caSecret|nodesDn)`, Counterpart{Advice: "the operator makes the nodes' own certificates here, and nodes with another CA cannot join them, so restore a snapshot into a new cluster instead"}},
	{`security\.tls\.http\.caSecret`, Counterpart{Advice: "the CA is the operator's, or the ca.crt in spec.tls.secretName" + remove}},
	{`(security|dashboards)\.tls`, Counterpart{Advice: "spec.tls decides the certificates and their renewal" + remove}},
	{`dashboards\.env`, Counterpart{Advice: "Dashboards takes only spec.dashboards.settings and spec.sso" + remove}},
	{`dashboards\.service`, Counterpart{Advice: "spec.expose.dashboards makes a Service beside the operator's" + remove}},
	{`dashboards\.basePath`, Counterpart{Advice: "spec.expose.dashboards gives it a host of its own" + remove}},
	{`dashboards\.(nodeSelector|tolerations|priorityClassName|labels|annotations)`, Counterpart{Advice: "Dashboards has the first pool's placement and podMetadata, so give it the same there first"}},
	{pool + `affinity`, Counterpart{Advice: "placement.nodeSelector and placement.onePerHost take its place" + remove}},
	{pool + `topologySpreadConstraints`, Counterpart{Advice: "placement.spreadAcrossZones takes its place" + remove}},
	{pool + `probes`, Counterpart{Advice: "the probes are the function's own" + remove}},
	{pool + `persistence\.(pvc\.accessModes|pvc\.storageClass|emptyDir|hostPath)`, Counterpart{Advice: "each node has one ReadWriteOnce claim of some class here, and a pool's cannot change, so move its shards to a new pool there first"}},
}

var counterpartPaths = sync.OnceValue(func() (compiled []*regexp.Regexp) {
	for _, c := range counterparts {
		compiled = append(compiled, regexp.MustCompile(`^spec\.(?:`+c.path+`)`))
	}
	return compiled
})

func counterpartOf(path string, want *model.Cluster) Counterpart {
	for i, pattern := range counterpartPaths() {
		match := pattern.FindStringSubmatchIndex(path)
		if match == nil {
			continue
		}
		expand := func(template string) string { return string(pattern.ExpandString(nil, template, path, match)) }
		c, owner := counterparts[i].Counterpart, "spec"
		if name := expand("$pool"); name != string(want.Pools[0].Name) {
			owner = "spec.pools[" + name + "]"
		}
		c.Field = strings.Replace(expand(c.Field), ofPool, owner, 1)
		return c
	}
	return Counterpart{Advice: "no field has it" + remove}
}
