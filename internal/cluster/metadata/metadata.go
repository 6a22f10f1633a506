// Package metadata puts labels and annotations on the pods and volumes.
package metadata

import (
	"maps"
	"slices"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/input/v1beta1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

const (
	labelsPath      = "spec.podMetadata.labels"
	annotationsPath = "spec.podMetadata.annotations"
	// maxAnnotationBytes allows for the copies that each pool, StatefulSet and pod has.
	maxAnnotationBytes = 16 << 10
	// listedKey is no entry of claims.allow: only claims.podMetadataKeys frees a key.
	listedKey v1beta1.Permission = "podMetadata"
)

// Validate refuses keys that others rely on.
func Validate(want *model.Cluster) (r compose.Report) {
	meta := want.PodMetadata(upstream.Metadata{})
	check := func(path string, entries map[string]string, reserved func(string) bool) {
		compose.CheckKeys(&r.Problems, path, entries)
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			if reserved(key) {
				r.Refuse(path+"["+key+"]", "is a key that the operator, Kubernetes or the function relies on; use another, such as example.com/team")
			}
		}
	}
	check(labelsPath, meta.Labels, model.ReservedLabel)
	check(annotationsPath, meta.Annotations, model.ReservedAnnotation)
	if size := len(model.JSON(meta.Annotations)); size > maxAnnotationBytes {
		r.Refuse(annotationsPath, "take %d bytes; the limit is %d KiB, so shorten them", size, maxAnnotationBytes>>10)
	}
	return r
}

// Breaches lists the keys that the platform has not given to teams.
func Breaches(want *model.Cluster) (found model.Breaches) {
	meta := want.PodMetadata(upstream.Metadata{})
	add := func(path string, entries map[string]string) {
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			if !slices.Contains(want.Input.Claims.PodMetadataKeys, key) {
				found = append(found, model.Breach{
					Path: path + "[" + key + "]", Subject: path + key + "=" + entries[key], Permission: listedKey,
					Detail: "could give the pods rights, as some controllers' keys do; remove it, or ask the platform to add the key to claims.podMetadataKeys",
				})
			}
		}
	}
	add(labelsPath, meta.Labels)
	add(annotationsPath, meta.Annotations)
	return found
}

// Build leaves the volume template of a pool that exists as it is, since Kubernetes lets nobody change that.
func Build(want *model.Cluster, base *model.Baseline, spec *upstream.ClusterSpec) {
	meta := want.PodMetadata(upstream.Metadata{})
	for i := range spec.NodePools {
		pool := &spec.NodePools[i]
		pool.Labels, pool.Annotations = meta.Labels, meta.Annotations
		if running := base.Running.Spec.Pool(pool.Component); running.Component == "" {
			pool.Persistence.PVC.Metadata = forVolumes(want)
		} else if running.Persistence != nil && running.Persistence.PVC != nil {
			pool.Persistence.PVC.Metadata = running.Persistence.PVC.Metadata
		}
	}
	job := &spec.Security.Config.UpdateJob
	spec.Bootstrap.Metadata, job.Labels = meta, model.Overlaid(meta.Labels, job.Labels)
	// The operator selects Dashboards' pods by their labels, so one that is off keeps those that it had.
	if d := &spec.Dashboards; d.Enable && *d.Replicas > 0 {
		d.Labels, d.Annotations = meta.Labels, model.Overlaid(meta.Annotations, d.Annotations)
	} else if d.Enable {
		d.Labels = base.Running.Spec.Dashboards.Labels
	}
}

// keysAnnotation says which of a volume's keys are ours, and so ours to remove.
const keysAnnotation = v1alpha1.Group + "/keys"

type keys struct {
	Labels      []string `json:"labels,omitempty"`
	Annotations []string `json:"annotations,omitempty"`
}

func forVolumes(want *model.Cluster) upstream.Metadata {
	meta := want.PodMetadata(upstream.Metadata{})
	if len(meta.Labels)+len(meta.Annotations) == 0 {
		return meta
	}
	ours := keys{slices.Sorted(maps.Keys(meta.Labels)), slices.Sorted(maps.Keys(meta.Annotations))}
	return want.PodMetadata(upstream.Metadata{Annotations: map[string]string{keysAnnotation: model.JSON(ours)}})
}
