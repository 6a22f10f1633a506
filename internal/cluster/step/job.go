// Package step builds the Jobs by which a feature calls OpenSearch.
package step

import (
	"strconv"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

const (
	jobRetries = 2
	// jobPatience covers the operator's delay in registering a repository.
	jobPatience = "600"
	jobCAPath   = "/etc/opensearch-ca"
)

// Job runs a script as one of our accounts, and verifies the name host.
func Job(want *model.Cluster, host, user, script string, values ...corev1.EnvVar) batchv1.JobSpec {
	secret := want.ConnectionSecret(user)
	fromSecret := func(key string) *corev1.EnvVarSource {
		return &corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: secret}, Key: key}}
	}
	container := corev1.Container{
		Name: user, Image: want.Image(), Command: []string{"bash", "-c", script},
		Env: append([]corev1.EnvVar{
			{Name: "OPENSEARCH_URL", Value: model.URL(host, upstream.HTTPPort)},
			{Name: "OPENSEARCH_ADDRESS", Value: want.ServiceHost(want.Name) + ":" + strconv.Itoa(upstream.HTTPPort)},
			{Name: "OPENSEARCH_CA", Value: jobCAPath + "/" + model.CAKey},
			{Name: "OPENSEARCH_USERNAME", ValueFrom: fromSecret(model.UsernameKey)},
			{Name: "OPENSEARCH_PASSWORD", ValueFrom: fromSecret(model.PasswordKey)},
			{Name: "PATIENCE_SECONDS", Value: jobPatience},
		}, values...),
		Resources:                forContainer(want.LikeNodes(model.Sized("50m", "128Mi"))),
		SecurityContext:          model.RestrictedContainer(),
		VolumeMounts:             []corev1.VolumeMount{{Name: "ca", MountPath: jobCAPath, ReadOnly: true}},
		TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
	}
	pod := corev1.PodSpec{
		RestartPolicy: corev1.RestartPolicyNever, AutomountServiceAccountToken: new(false), EnableServiceLinks: new(false),
		Containers: []corev1.Container{container}, SecurityContext: want.RestrictedPod(),
		Volumes:      []corev1.Volume{{Name: "ca", VolumeSource: corev1.VolumeSource{Secret: new(model.OnlyKey(secret, model.CAKey))}}},
		NodeSelector: compose.Convert(want.Spec.Placement.NodeSelector), PriorityClassName: string(want.Spec.Placement.PriorityClassName),
	}
	for _, t := range want.Spec.Placement.Tolerations {
		pod.Tolerations = append(pod.Tolerations, corev1.Toleration{
			Key: t.Key, Operator: corev1.TolerationOperator(t.Operator), Value: string(t.Value), Effect: corev1.TaintEffect(t.Effect), TolerationSeconds: t.TolerationSeconds,
		})
	}
	for _, name := range want.Spec.Image.PullSecrets {
		pod.ImagePullSecrets = append(pod.ImagePullSecrets, corev1.LocalObjectReference{Name: string(name)})
	}
	// The pod lacks the cluster's label, because the Service would send it requests.
	meta := metav1.ObjectMeta{Labels: model.NoSidecar(), Annotations: map[string]string{"linkerd.io/inject": "disabled"}}
	meta.Labels["app.kubernetes.io/name"], meta.Labels["app.kubernetes.io/instance"] = "opensearch-"+user, want.Name
	return batchv1.JobSpec{BackoffLimit: new(int32(jobRetries)), Template: corev1.PodTemplateSpec{ObjectMeta: meta, Spec: pod}}
}

func forContainer(r upstream.Resources) corev1.ResourceRequirements {
	parsed := func(amounts map[corev1.ResourceName]string) corev1.ResourceList {
		list := corev1.ResourceList{}
		for name, amount := range amounts {
			list[name] = model.Quantity(amount)
		}
		return list
	}
	return corev1.ResourceRequirements{Requests: parsed(r.Requests), Limits: parsed(r.Limits)}
}
