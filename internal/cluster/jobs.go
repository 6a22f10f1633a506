package cluster

import (
	"strconv"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

const (
	jobRetries = 2
	// jobPatience covers the operator's delay in registering a repository.
	jobPatience = "600"
	jobCAPath   = "/etc/opensearch-ca"
)

// job runs a script as one of our accounts. Its pod lacks the cluster's label,
// because the Service would send it requests.
func (c *composer) job(user, script string, values ...corev1.EnvVar) batchv1.JobSpec {
	secret := c.connectionSecret(user)
	fromSecret := func(key string) *corev1.EnvVarSource {
		return &corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: secret}, Key: key}}
	}
	container := corev1.Container{
		Name: user, Image: c.image(), Command: []string{"bash", "-c", script},
		Env: append([]corev1.EnvVar{
			{Name: "OPENSEARCH_URL", Value: httpsURL(c.certifiedName(), upstream.HTTPPort)},
			{Name: "OPENSEARCH_ADDRESS", Value: c.serviceHost(c.name) + ":" + strconv.Itoa(upstream.HTTPPort)},
			{Name: "OPENSEARCH_CA", Value: jobCAPath + "/" + caKey},
			{Name: "OPENSEARCH_USERNAME", ValueFrom: fromSecret(usernameKey)},
			{Name: "OPENSEARCH_PASSWORD", ValueFrom: fromSecret(passwordKey)},
			{Name: "PATIENCE_SECONDS", Value: jobPatience},
		}, values...),
		Resources:                forContainer(c.likeNodes(sized("50m", "128Mi"))),
		SecurityContext:          restrictedContainer(),
		VolumeMounts:             []corev1.VolumeMount{{Name: "ca", MountPath: jobCAPath, ReadOnly: true}},
		TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
	}
	pod := corev1.PodSpec{
		RestartPolicy: corev1.RestartPolicyNever, AutomountServiceAccountToken: new(false), EnableServiceLinks: new(false),
		Containers: []corev1.Container{container}, SecurityContext: c.restrictedPod(),
		Volumes:      []corev1.Volume{{Name: "ca", VolumeSource: corev1.VolumeSource{Secret: new(onlyKey(secret, caKey))}}},
		NodeSelector: compose.Convert(c.spec.Placement.NodeSelector), PriorityClassName: string(c.spec.Placement.PriorityClassName),
	}
	for _, t := range c.spec.Placement.Tolerations {
		pod.Tolerations = append(pod.Tolerations, corev1.Toleration{
			Key: t.Key, Operator: corev1.TolerationOperator(t.Operator), Value: string(t.Value), Effect: corev1.TaintEffect(t.Effect), TolerationSeconds: t.TolerationSeconds,
		})
	}
	for _, name := range c.spec.Image.PullSecrets {
		pod.ImagePullSecrets = append(pod.ImagePullSecrets, corev1.LocalObjectReference{Name: string(name)})
	}
	meta := metav1.ObjectMeta{Labels: noSidecar(), Annotations: map[string]string{"linkerd.io/inject": "disabled"}}
	meta.Labels["app.kubernetes.io/name"], meta.Labels["app.kubernetes.io/instance"] = "opensearch-"+user, c.name
	return batchv1.JobSpec{BackoffLimit: new(int32(jobRetries)), Template: corev1.PodTemplateSpec{ObjectMeta: meta, Spec: pod}}
}

// noSidecar labels a Job's pod. With a mesh's proxy beside it, it would never finish.
func noSidecar() map[string]string { return map[string]string{"sidecar.istio.io/inject": "false"} }

// certifiedName is the name that a Job verifies. A supplied certificate may
// have only public names.
func (c *composer) certifiedName() string {
	host := c.serviceHost(c.name)
	if served := c.serverChain(); len(served) > 0 && !served.covers(host) {
		for _, name := range served[0].DNSNames {
			if name = strings.Replace(name, "*", c.name, 1); !strings.ContainsAny(name, "$/@:?# ") {
				return name
			}
		}
	}
	return host
}
