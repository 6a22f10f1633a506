package v1alpha1

// EnvVar is a Kubernetes environment variable, with bounded fields.
// +kubebuilder:validation:XValidation:rule="!(has(self.value) && size(self.value) > 0 && has(self.valueFrom))",message="set value or valueFrom, not both"
type EnvVar struct {
	// Name of the variable.
	// +required
	// +kubebuilder:title="a variable name of letters, digits and underscores"
	// +kubebuilder:example="AWS_REGION"
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[A-Za-z_][A-Za-z0-9_.-]*$`
	Name string `json:"name"`
	// Value of the variable.
	Value Text `json:"value,omitempty"`
	// Where to read the value.
	ValueFrom *EnvSource `json:"valueFrom,omitempty"`
}

// EnvSource holds exactly one source of a value.
type EnvSource struct {
	// A key of a Secret.
	SecretKeyRef *KeyRef `json:"secretKeyRef,omitempty"`
	// A key of a ConfigMap.
	ConfigMapKeyRef *KeyRef `json:"configMapKeyRef,omitempty"`
	// A field of the pod.
	FieldRef *FieldRef `json:"fieldRef,omitempty"`
	// A request or limit of the container.
	ResourceFieldRef *ResourceFieldRef `json:"resourceFieldRef,omitempty"`
}

// KeyRef is a key of a Secret or ConfigMap in the cluster's namespace.
type KeyRef struct {
	// Name of the object.
	// +required
	Name ObjectName `json:"name"`
	// The key.
	// +required
	Key SecretKey `json:"key"`
	// Lets the pod start without it.
	Optional *bool `json:"optional,omitempty"`
}

// FieldRef is a field of the pod.
type FieldRef struct {
	// The version that the path is written in.
	// +kubebuilder:validation:Enum=v1
	APIVersion string `json:"apiVersion,omitempty"`
	// Path of the field.
	// +required
	// +kubebuilder:title="a pod field that the downward API offers"
	// +kubebuilder:example="spec.nodeName"
	// +kubebuilder:validation:MaxLength=350
	// +kubebuilder:validation:Pattern=`^(metadata\.(name|namespace|uid|(labels|annotations)\['[-A-Za-z0-9_./]+'\])|spec\.(nodeName|serviceAccountName)|status\.(hostIP|podIP)s?)$`
	FieldPath string `json:"fieldPath"`
}

// ResourceFieldRef is a request or limit of the container.
type ResourceFieldRef struct {
	// The request or limit.
	// +required
	// +kubebuilder:validation:Enum=limits.cpu;limits.memory;limits.ephemeral-storage;requests.cpu;requests.memory;requests.ephemeral-storage
	Resource string `json:"resource"`
	// The unit of the value.
	// +kubebuilder:validation:Enum="1";"1m";"1k";"1M";"1G";"1Ki";"1Mi";"1Gi"
	Divisor string `json:"divisor,omitempty"`
}
