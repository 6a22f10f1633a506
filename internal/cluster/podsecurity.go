package cluster

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
)

// imageUser is the user and group of the OpenSearch images.
const imageUser = int64(1000)

var strictness = []v1alpha1.PodSecurity{v1alpha1.Privileged, v1alpha1.Baseline, v1alpha1.Restricted}

// needsAssignedIDs reports whether the namespace is OpenShift's, which refuses
// a restricted pod that names its own user.
func (c *composer) needsAssignedIDs() bool {
	if c.spec.PodSecurity != v1alpha1.Restricted {
		return false
	}
	if c.past.ranRestricted() && c.past.formed() {
		return c.past.applied.AssignedIDs
	}
	namespace := c.Get(c.namespaceRef())
	return namespace != nil && namespace.Metadata.Annotations["openshift.io/sa.scc.uid-range"] != ""
}

func (c *composer) checkPodSecurity() {
	unchanged := c.past.applied != nil && c.past.applied.Spec.PodSecurity == c.spec.PodSecurity
	if c.ownsNamespace() || unchanged && c.past.serving() {
		return
	}
	namespace := c.Get(c.namespaceRef())
	if namespace == nil {
		return
	}
	enforced := v1alpha1.PodSecurity(namespace.Metadata.Labels[compose.EnforceLabel])
	if slices.Index(strictness, enforced) > slices.Index(strictness, c.spec.PodSecurity) {
		c.findings.Fail(v1alpha1.ReasonPodSecurityForbids, "%s enforces the Pod Security level %s, which forbids this cluster's %s pods. Set spec.podSecurity to %[2]s, or change the label %[4]s.",
			c.namespaceRef(), enforced, c.spec.PodSecurity, compose.EnforceLabel)
		c.hold = true
	}
}

// podSecurityContext sets no user below restricted, because it would also
// apply to the operator's init containers, which must be root.
func (m *model) podSecurityContext() *corev1.PodSecurityContext {
	if m.spec.PodSecurity == v1alpha1.Restricted {
		return m.restrictedPod()
	}
	return &corev1.PodSecurityContext{FSGroup: new(imageUser), FSGroupChangePolicy: new(corev1.FSGroupChangeOnRootMismatch)}
}

func (m *model) containerSecurityContext() *corev1.SecurityContext {
	if m.spec.PodSecurity == v1alpha1.Restricted {
		return restrictedContainer()
	}
	return nil
}

func (m *model) restrictedPod() *corev1.PodSecurityContext {
	context := &corev1.PodSecurityContext{
		RunAsNonRoot:        new(true),
		FSGroupChangePolicy: new(corev1.FSGroupChangeOnRootMismatch),
		SeccompProfile:      &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
	}
	if !m.assignedIDs {
		context.RunAsUser, context.RunAsGroup, context.FSGroup = new(imageUser), new(imageUser), new(imageUser)
	}
	return context
}

func restrictedContainer() *corev1.SecurityContext {
	return &corev1.SecurityContext{AllowPrivilegeEscalation: new(false), Capabilities: &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}}}
}
