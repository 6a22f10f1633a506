package step

import (
	"slices"
	"strconv"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// Program is the function's, in its image.
const Program = "/function"

const caPath = "/etc/opensearch-ca"

// Job runs a subcommand of the program, in a pod that passes every Pod Security level.
func Job(want *model.Cluster, command string, args ...string) batchv1.JobSpec {
	resources := model.Sized("10m", "32Mi")
	// The list of a large cluster's shards or snapshots takes more than any other answer.
	resources.Limits.Memory = "128Mi"
	container := corev1.Container{
		Name: command, Image: string(want.Env.StepImage), Command: []string{Program, command},
		Resources: ForContainer(want.LikeNodes(resources)), SecurityContext: model.RestrictedContainer(),
	}
	for _, arg := range args {
		// Kubernetes would put a variable's value in place of $(NAME).
		container.Args = append(container.Args, strings.ReplaceAll(arg, "$", "$$"))
	}
	pod := corev1.PodSpec{
		RestartPolicy: corev1.RestartPolicyNever, AutomountServiceAccountToken: new(false), EnableServiceLinks: new(false),
		Containers: []corev1.Container{container}, SecurityContext: want.RestrictedPod(),
	}
	Place(&pod, model.Scheduling(want.Spec.Placement))
	for _, name := range model.Unordered(slices.Concat(want.Spec.Image.PullSecrets, want.Env.PullSecrets)) {
		pod.ImagePullSecrets = append(pod.ImagePullSecrets, corev1.LocalObjectReference{Name: string(name)})
	}
	// The pod lacks the cluster's label, because the Service would send it requests.
	all := want.PodMetadata(upstream.Metadata{Labels: model.Overlaid(model.NoSidecar(), PodLabels(want, command)), Annotations: map[string]string{"linkerd.io/inject": "disabled"}})
	meta := metav1.ObjectMeta{Labels: all.Labels, Annotations: all.Annotations}
	return batchv1.JobSpec{BackoffLimit: new(int32(2)), Template: corev1.PodTemplateSpec{ObjectMeta: meta, Spec: pod}}
}

// PodLabels select the pods that run a subcommand.
func PodLabels(want *model.Cluster, command string) map[string]string {
	return map[string]string{"app.kubernetes.io/name": "opensearch-" + command, instanceLabel: want.Name}
}

// Place says where a pod runs.
func Place(pod *corev1.PodSpec, where upstream.Scheduling) {
	pod.NodeSelector, pod.PriorityClassName, pod.Tolerations = where.NodeSelector, where.PriorityClassName, model.Recast[[]corev1.Toleration](where.Tolerations)
}

// Calling is a Job that calls OpenSearch. caSecret has the CA, and host is a name that the certificate has.
func Calling(want *model.Cluster, caSecret, host, command string, args ...string) batchv1.JobSpec {
	job := Job(want, command, args...)
	pod := &job.Template.Spec
	pod.Containers[0].Env = []corev1.EnvVar{
		{Name: "OPENSEARCH_ADDRESS", Value: want.ServiceHost(want.Name) + ":" + strconv.Itoa(upstream.HTTPPort)},
		{Name: "OPENSEARCH_HOST", Value: host},
		{Name: "OPENSEARCH_CA", Value: caPath + "/" + model.CAKey},
	}
	Mount(pod, "ca", caPath, corev1.VolumeSource{Secret: new(model.OnlyKey(caSecret, model.CAKey))})
	return job
}

// As gives such a Job a user, whose password is in a key of a Secret.
func As(job batchv1.JobSpec, username, secret, key string) batchv1.JobSpec {
	container := &job.Template.Spec.Containers[0]
	password := &corev1.SecretKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: secret}, Key: key}
	container.Env = append(container.Env,
		corev1.EnvVar{Name: "OPENSEARCH_USERNAME", Value: username},
		corev1.EnvVar{Name: "OPENSEARCH_PASSWORD", ValueFrom: &corev1.EnvVarSource{SecretKeyRef: password}},
	)
	return job
}

// Certified gives such a Job the admin certificate.
func Certified(job batchv1.JobSpec, served model.Served) batchv1.JobSpec {
	Mount(&job.Template.Spec, "admin", "/etc/admin", corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: served.AdminSecret}})
	return job
}

// Mount gives a pod's containers a volume.
func Mount(pod *corev1.PodSpec, name, path string, source corev1.VolumeSource) {
	pod.Volumes = append(pod.Volumes, corev1.Volume{Name: name, VolumeSource: source})
	for _, containers := range [][]corev1.Container{pod.InitContainers, pod.Containers} {
		for i := range containers {
			containers[i].VolumeMounts = append(containers[i].VolumeMounts, corev1.VolumeMount{Name: name, MountPath: path})
		}
	}
}

// ForContainer spells resources for Kubernetes.
func ForContainer(r upstream.Resources) corev1.ResourceRequirements {
	parsed := func(amounts map[corev1.ResourceName]string) corev1.ResourceList {
		list := corev1.ResourceList{}
		for name, amount := range amounts {
			list[name] = model.Quantity(amount)
		}
		return list
	}
	return corev1.ResourceRequirements{Requests: parsed(r.Requests), Limits: parsed(r.Limits)}
}

// Orders are a feature's part of the Configure step.
type Orders struct {
	Args []string
	// Files are put beside the passwords. Digest changes with their content.
	Files  []corev1.VolumeProjection
	Digest string
	// AfterRestart means that some of it waits until every node is current.
	AfterRestart bool
}

// Order adds a flag whose value is JSON.
func (o *Orders) Order(flag string, value any) {
	o.Args = append(o.Args, "--"+flag+"="+model.JSON(value))
}

// Projected is a key of a Secret, as a file.
func Projected(secret, key, file string) corev1.VolumeProjection {
	return corev1.VolumeProjection{Secret: &corev1.SecretProjection{LocalObjectReference: corev1.LocalObjectReference{Name: secret}, Items: []corev1.KeyToPath{{Key: key, Path: file}}}}
}
