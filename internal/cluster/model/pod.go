package model

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// imageUser is the user and group of the OpenSearch images.
const imageUser = int64(1000)

// Registry is Docker Hub or its mirror.
func (c *Cluster) Registry() string { return cmp.Or(string(c.Env.ImageRegistry), "docker.io") }

// Image is the nodes' image, with its tag.
func (c *Cluster) Image() string {
	return cmp.Or(string(c.Spec.Image.Name), c.Registry()+"/opensearchproject/opensearch") + ":" + string(c.Spec.Version)
}

// Mirrored is a plugin's URL on the platform's mirror.
func (c *Cluster) Mirrored(name, release string) string {
	return fmt.Sprintf("%s/%s/%s/%[2]s-%[3]s.zip", strings.TrimRight(string(c.Env.PluginMirror), "/"), name, release)
}

// PullSecrets serve every pod.
func (c *Cluster) PullSecrets() []upstream.Named {
	var secrets []upstream.Named
	for _, name := range Unordered(c.Spec.Image.PullSecrets) {
		secrets = append(secrets, upstream.Named{Name: string(name)})
	}
	return secrets
}

// PodSecurityContext sets no user below restricted, because it would also
// apply to the operator's init containers, which must be root.
func (c *Cluster) PodSecurityContext() *corev1.PodSecurityContext {
	if c.Spec.PodSecurity == v1alpha1.Restricted {
		return c.RestrictedPod()
	}
	return &corev1.PodSecurityContext{FSGroup: new(imageUser), FSGroupChangePolicy: new(corev1.FSGroupChangeOnRootMismatch)}
}

// ContainerSecurityContext is nil below restricted.
func (c *Cluster) ContainerSecurityContext() *corev1.SecurityContext {
	if c.Spec.PodSecurity == v1alpha1.Restricted {
		return RestrictedContainer()
	}
	return nil
}

// RestrictedPod passes every Pod Security level, with RestrictedContainer.
func (c *Cluster) RestrictedPod() *corev1.PodSecurityContext {
	context := &corev1.PodSecurityContext{
		RunAsNonRoot:        new(true),
		FSGroupChangePolicy: new(corev1.FSGroupChangeOnRootMismatch),
		SeccompProfile:      &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
	}
	if !c.AssignedIDs {
		context.RunAsUser, context.RunAsGroup, context.FSGroup = new(imageUser), new(imageUser), new(imageUser)
	}
	return context
}

// RestrictedContainer has no privilege.
func RestrictedContainer() *corev1.SecurityContext {
	return &corev1.SecurityContext{AllowPrivilegeEscalation: new(false), Capabilities: &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}}}
}

// Scheduling spells a placement for the operator.
func Scheduling(p v1alpha1.Placement) upstream.Scheduling {
	tolerations := slices.Clone(p.Tolerations)
	for i, t := range tolerations {
		tolerations[i].Operator = strings.TrimPrefix(t.Operator, "Equal")
	}
	return upstream.Scheduling{NodeSelector: compose.Convert(p.NodeSelector), Tolerations: Unordered(tolerations), PriorityClassName: string(p.PriorityClassName)}
}

// OnlyKey mounts one key of a Secret.
func OnlyKey(secret, key string) corev1.SecretVolumeSource {
	return corev1.SecretVolumeSource{SecretName: secret, Items: []corev1.KeyToPath{{Key: key, Path: key}}}
}

var (
	ownDomain = `([^/]+\.)?(opensearch\.org|opster\.io|crossplane\.io)/.*`
	// reservedLabel matches those that the operator, Kubernetes' controllers or our Jobs' selectors use.
	reservedLabel = regexp.MustCompile(`^(` + ownDomain + `|opensearch\.(role|cluster\.dashboards)|app\.kubernetes\.io/(name|instance)|` +
		`(statefulset|apps|batch|topology)\.kubernetes\.io/.*|controller-revision-hash|pod-template-hash|job-name|controller-uid)$`)
	// reservedAnnotation also matches those that choose a volume's class or host.
	reservedAnnotation = regexp.MustCompile(`^(` + ownDomain + `|checksum/dashboards\.yml|(volume|volume\.beta|pv)\.kubernetes\.io/.*)$`)
)

// ReservedLabel reports whether podMetadata cannot have a label.
func ReservedLabel(key string) bool { return reservedLabel.MatchString(key) }

// ReservedAnnotation reports whether it cannot have an annotation.
func ReservedAnnotation(key string) bool { return reservedAnnotation.MatchString(key) }

// PodMetadata lays a pod's own labels and annotations over the spec's.
func (c *Cluster) PodMetadata(own upstream.Metadata) upstream.Metadata {
	return Overlaid(upstream.Metadata{Labels: compose.Convert(c.Spec.PodMetadata.Labels), Annotations: compose.Convert(c.Spec.PodMetadata.Annotations)}, own)
}

// NoSidecar labels a Job's pod. With a mesh's proxy beside it, it would never finish.
func NoSidecar() map[string]string { return map[string]string{"sidecar.istio.io/inject": "false"} }
