package cluster

import (
	"cmp"
	"path"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

const (
	// The operator never renews a certificate unless it is given this.
	renewalDays = 30
	// The operator's default is the floating busybox:latest.
	helperImage = "library/busybox:1.37.0"
)

func (c *composer) namespaceItem() []compose.Item {
	if !c.ownsNamespace() {
		return nil
	}
	return []compose.Item{{
		Key: keyNamespace, Ref: c.namespaceRef(),
		Labels: map[string]string{compose.EnforceLabel: string(c.spec.PodSecurity)},
		// The label must not get stricter than the pods of a held cluster.
		Deferred: c.hold && c.past.cluster != nil && c.Observed[keyNamespace] != nil,
		Field:    "spec.lifecycle", Remedy: "use external-retain or external-delete to run in it without owning it, or choose another namespace",
	}}
}

func (c *composer) clusterItem() compose.Item {
	spec := c.operated
	if c.past.adopting {
		c.guardSettingsKept(spec)
	}
	note := toJSON(applied{Platform: c.platform, Spec: c.spec, AssignedIDs: c.assignedIDs})
	if len(note) > maxSpecBytes {
		c.problems.Add("spec", "takes %d KiB with the platform's defaults; the limit is %d KiB, so shorten settings, env or the lists", len(note)>>10, maxSpecBytes>>10)
	}
	item := c.bareClusterItem()
	item.Spec, item.Annotations = spec, map[string]string{appliedAnnotation: note}
	// The operator does not watch its Job, but any change to the cluster wakes it.
	if upload := c.past.upload; upload != "" {
		item.Annotations[uploadAnnotation] = upload
	}
	return item
}

func (c *composer) bareClusterItem() compose.Item {
	return compose.Item{
		Key: keyCluster, Ref: c.clusterRef(), Deferred: c.hold, Adopt: isTrue(c.spec.Adopt), Unready: !c.past.serving(),
		Remedy: "choose another name, or set adopt to true to take over a cluster that has no other owner",
	}
}

func (c *composer) clusterSpec() upstream.ClusterSpec {
	spec := upstream.ClusterSpec{
		General: c.general(),
		// The operator stores an omitted value as false, and then drains nothing.
		ConfMgmt:   upstream.ConfMgmt{SmartScaler: true},
		Bootstrap:  c.bootstrap(),
		InitHelper: upstream.InitHelper{Image: path.Join(c.registry(), helperImage), Resources: c.helperResources()},
		Dashboards: c.pacedDashboards(),
		Security:   c.security(),
	}
	if c.passwordFromRecord() {
		spec.Security.Config.AdminCredentialsSecret.Name = c.child(suffixRecord)
	}
	for i, config := range c.poolConfigs() {
		spec.NodePools = append(spec.NodePools, c.nodePool(c.pools[i], config, i == 0))
	}
	c.annotatePools(&spec)
	return spec
}

func (m *model) registry() string { return cmp.Or(string(m.env.ImageRegistry), "docker.io") }

func (m *model) image() string {
	return cmp.Or(string(m.spec.Image.Name), m.registry()+"/opensearchproject/opensearch") + ":" + string(m.spec.Version)
}

func (m *model) pullSecrets() []upstream.Named {
	var secrets []upstream.Named
	for _, name := range m.spec.Image.PullSecrets {
		secrets = append(secrets, upstream.Named{Name: string(name)})
	}
	return secrets
}

func (m *model) general() upstream.General {
	general := upstream.General{
		// The generated certificate names only a Service called like the cluster.
		ServiceName:        m.name,
		Version:            string(m.spec.Version),
		HTTPPort:           upstream.HTTPPort,
		ImagePullSecrets:   m.pullSecrets(),
		ServiceAccount:     string(m.spec.ServiceAccountName),
		SetVMMaxMapCount:   m.spec.PodSecurity == v1alpha1.Privileged,
		AdditionalConfig:   m.sharedConfig(),
		PluginsList:        m.pluginsList(),
		PodSecurityContext: m.podSecurityContext(),
		SecurityContext:    m.containerSecurityContext(),
	}
	if m.env.ImageRegistry != "" {
		general.DefaultRepo = m.registry() + "/opensearchproject"
	}
	if m.spec.Image.Name != "" {
		general.Image = m.image()
	}
	if m.monitored() {
		general.Monitoring = upstream.Monitoring{
			Enable: true, UserSecret: m.connectionSecret(monitorUser), PluginURL: m.exporterURL(), Labels: compose.Convert(m.env.MonitorLabels),
			// The operator's ServiceMonitor cannot be given a CA.
			TLSConfig: upstream.ScrapeTLS{InsecureSkipVerify: true},
		}
	}
	m.addRepositories(&general)
	return general
}

func (m *model) security() upstream.Security {
	http := &upstream.HTTPTLS{Generate: true, RotateDays: renewalDays, EnableHotReload: true}
	config := upstream.SecurityConfig{
		AdminCredentialsSecret: upstream.Named{Name: string(m.spec.AdminCredentialsSecret.Name)},
		UpdateJob:              upstream.UpdateJob{Resources: m.helperResources(), PriorityClassName: string(m.spec.Placement.PriorityClassName), Labels: noSidecar()},
	}
	if m.spec.TLS.Source == v1alpha1.TLSGenerated {
		if api := m.spec.Expose.API; api.Type != "" {
			http.CustomFQDN = string(api.Host)
		}
	} else {
		http = &upstream.HTTPTLS{EnableHotReload: true, Secret: upstream.Named{Name: m.httpSecret()}, AdminDN: m.adminDN()}
		config.AdminSecret.Name = string(m.spec.TLS.AdminSecretName)
	}
	return upstream.Security{
		Config: config,
		TLS:    upstream.TLS{Transport: upstream.TransportTLS{Generate: true, PerNode: true, RotateDays: renewalDays}, HTTP: http},
	}
}

func (m *model) nodePool(p pool, config map[string]string, first bool) upstream.NodePool {
	pool := upstream.NodePool{
		Scheduling: scheduling(p.Placement),
		Component:  string(p.Name),
		Replicas:   p.replicas,
		Roles:      compose.Strings(p.Roles),
		DiskSize:   intstr.FromString(canonicalSize(p.size)),
		// accessModes has no default once pvc is present.
		Persistence:      &upstream.Persistence{PVC: &upstream.PVC{StorageClass: string(p.Storage.StorageClassName), AccessModes: []string{string(corev1.ReadWriteOnce)}}},
		Resources:        requirements(p.Resources),
		Env:              m.spec.Env,
		AdditionalConfig: config,
		PDB:              m.budget(first),
		Probes:           probes(),
	}
	if isTrue(p.Placement.SpreadAcrossZones) {
		pool.TopologySpread = []corev1.TopologySpreadConstraint{{
			MaxSkew: 1, TopologyKey: corev1.LabelTopologyZone,
			// DoNotSchedule would strand every pod where hosts have no zone.
			WhenUnsatisfiable: corev1.ScheduleAnyway,
			LabelSelector:     &metav1.LabelSelector{MatchLabels: map[string]string{upstream.ClusterLabel: m.name, upstream.PoolLabel: string(p.Name)}},
		}}
	}
	return pool
}

func (m *model) budget(firstPool bool) upstream.PDB {
	budget := m.spec.PodDisruptionBudget
	// A count that suits the first pool could freeze a smaller one.
	if least := budget.MinAvailable; !firstPool && least != nil && least.Type == intstr.Int {
		return upstream.PDB{Enable: true, MaxUnavailable: new(intstr.FromInt32(1))}
	}
	return upstream.PDB{Enable: isSet(budget), MinAvailable: budget.MinAvailable, MaxUnavailable: budget.MaxUnavailable}
}

func scheduling(p v1alpha1.Placement) upstream.Scheduling {
	return upstream.Scheduling{NodeSelector: compose.Convert(p.NodeSelector), Tolerations: p.Tolerations, PriorityClassName: string(p.PriorityClassName)}
}
