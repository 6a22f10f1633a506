package metadata

import (
	"encoding/json"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/cluster/step"
	"github.com/functionopensearch/function-opensearch/internal/compose"
)

// changes are a strategic merge patch of a volume's metadata, in which null removes a key.
type changes struct {
	Labels      map[string]*string `json:"labels,omitempty"`
	Annotations map[string]*string `json:"annotations,omitempty"`
	Owners      []owner            `json:"ownerReferences,omitempty"`
}

type owner struct {
	APIVersion string `json:"apiVersion,omitempty"`
	Kind       string `json:"kind,omitempty"`
	Name       string `json:"name,omitempty"`
	UID        string `json:"uid"`
	Directive  string `json:"$patch,omitempty"`
}

// Mark brings the volumes that exist in line with the spec: their labels, their annotations, and
// whether the XR owns them. They are never composed, since Crossplane deletes what a function omits.
func Mark(look *compose.Request, steps *step.Steps, runs *model.Cluster, base *model.Baseline) (r compose.Report) {
	wanted, uid := forVolumes(runs), look.XR.Metadata.UID
	patch := changes{Labels: map[string]*string{}, Annotations: map[string]*string{}}
	var names []string
	var due bool
	for _, v := range runs.LabelledVolumes(look) {
		if v.Pool == "" || v.Terminating() {
			continue
		}
		var ours keys
		_ = json.Unmarshal([]byte(v.Annotation(keysAnnotation)), &ours)
		labels := differ(patch.Labels, v.Metadata.Labels, wanted.Labels, slices.DeleteFunc(ours.Labels, model.ReservedLabel))
		annotations := differ(patch.Annotations, v.Metadata.Annotations, wanted.Annotations, append(slices.DeleteFunc(ours.Annotations, model.ReservedAnnotation), keysAnnotation))
		owned := slices.ContainsFunc(v.Metadata.OwnerReferences, func(o metav1.OwnerReference) bool { return string(o.UID) == uid })
		if owned && !runs.DeletesVolumes() {
			patch.Owners = []owner{{UID: uid, Directive: "delete"}}
		}
		names, due = append(names, v.Metadata.Name), due || labels || annotations || owned != runs.DeletesVolumes()
	}
	if runs.DeletesVolumes() {
		patch.Owners = []owner{{APIVersion: runs.XR.APIVersion, Kind: runs.XR.Kind.Name, Name: runs.XR.Name, UID: uid}}
		// One Job waits for those that are to come, so a cluster that is deleted early leaves none.
		for _, pool := range base.Running.Spec.NodePools {
			for ordinal := range pool.Replicas {
				if name := runs.VolumeName(pool.Component, ordinal); !slices.Contains(names, name) {
					names, due = append(names, name), true
				}
			}
		}
	}
	if !due {
		return r
	}
	slices.Sort(names)
	args := []string{`--patch={"metadata":` + model.JSON(patch) + "}"}
	for _, name := range names {
		args = append(args, "--volume="+name)
	}
	right := rbacv1.PolicyRule{APIGroups: []string{""}, Resources: []string{"persistentvolumeclaims"}, ResourceNames: names, Verbs: []string{"patch"}}
	// Some API servers, such as OpenShift's, let only those who may delete an object change its owners.
	if patch.Owners != nil {
		right.Verbs = append(right.Verbs, "delete")
	}
	state := steps.Run(step.WithRight(runs, step.Mark, model.Digest(model.JSON(args)), right, args...))
	return state.Tell(v1alpha1.ReasonConfiguring, "The volumes are being marked as podMetadata and storage.deleteWithCluster say.")
}

// differ adds to a patch every wanted entry, and the removal of those of ours that are not wanted.
func differ(patch map[string]*string, has, wanted map[string]string, ours []string) (differs bool) {
	for key, value := range wanted {
		found, exists := has[key]
		patch[key], differs = &value, differs || !exists || found != value
	}
	for _, key := range ours {
		_, exists := has[key]
		if _, kept := wanted[key]; exists && !kept {
			patch[key], differs = nil, true
		}
	}
	return differs
}
