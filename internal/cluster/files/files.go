// Package files mounts synonyms and dictionaries in the nodes. They mount a copy that is named
// after its content, so a change reaches a node only as it restarts, like any other edit.
package files

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

const (
	// prefix starts the names of the volumes, and the keys of the copies.
	prefix = "files-"
	// maxBytes lets a request hold each file three times: the ConfigMap, its copy, and the copy before.
	maxBytes = 768 << 10
)

// reference is the path of a file, in a template's settings.
var reference = regexp.MustCompile(`"files/([^/"]+)/([^"]+)"`)

// eachReference visits the files that the spec's templates name.
func eachReference(want *model.Cluster, visit func(path, dir, key string)) {
	for i, entry := range want.Spec.IndexTemplates {
		for _, found := range reference.FindAllStringSubmatch(model.JSON(entry.Template.Settings), -1) {
			visit(model.Indexed("spec.indexTemplates", i)+".template.settings", found[1], found[2])
		}
	}
}

func named(name string) func(v1alpha1.Files) bool {
	return func(entry v1alpha1.Files) bool { return entry.Name == name }
}

// Validate gives each entry its own directory, and each template its files.
func Validate(want *model.Cluster) (r compose.Report) {
	for i, entry := range want.Spec.Files {
		if slices.ContainsFunc(want.Spec.Files[:i], named(entry.Name)) {
			r.Refuse(model.Indexed("spec.files", i)+".name", "%q is used twice; give each entry its own name", entry.Name)
		}
	}
	eachReference(want, func(path, dir, _ string) {
		if !slices.ContainsFunc(want.Spec.Files, named(dir)) {
			r.Refuse(path, "names a file in files/%s/, and spec.files has no entry of that name; add one", compose.Quote(dir))
		}
	})
	return r
}

// Facts are what the nodes mount.
type Facts struct {
	compose.Report

	volumes []upstream.Volume
	copies  []compose.Item
}

// contentOf drops a byte order mark, which OpenSearch would take for a part of the first word.
func contentOf(configMap *compose.Object) map[string][]byte {
	whole := compose.As[struct {
		Data       map[string]string `json:"data"`
		BinaryData map[string][]byte `json:"binaryData"`
	}](configMap)
	content := model.Overlaid(map[string][]byte{}, whole.BinaryData)
	for key, text := range whole.Data {
		content[key] = bytes.TrimPrefix([]byte(text), []byte("\uFEFF"))
	}
	return content
}

func mounted(spec upstream.ClusterSpec) []upstream.Volume {
	return slices.DeleteFunc(slices.Clone(spec.General.AdditionalVolumes), func(v upstream.Volume) bool { return !strings.HasPrefix(v.Name, prefix) || v.ConfigMap.Name == "" })
}

func sourceOf(want *model.Cluster, entry v1alpha1.Files) compose.Ref {
	return upstream.ConfigMapKind.Named(want.Namespace, string(entry.ConfigMap))
}

// Edited reports whether two calls see different files.
func Edited(look, earlier *compose.Request, want *model.Cluster) bool {
	return slices.ContainsFunc(want.Spec.Files, func(entry v1alpha1.Files) bool {
		return !maps.EqualFunc(contentOf(look.Get(sourceOf(want, entry))), contentOf(earlier.Get(sourceOf(want, entry))), bytes.Equal)
	})
}

// Unread reports whether an edit names a ConfigMap that a preview has not been shown.
func Unread(look *compose.Request, runs, want *model.Cluster) bool {
	return slices.ContainsFunc(want.Spec.Files, func(entry v1alpha1.Files) bool {
		return !slices.Contains(runs.Spec.Files, entry) && look.Get(sourceOf(want, entry)) == nil && !look.Missing(sourceOf(want, entry))
	})
}

// Check copies each ConfigMap. One that has gone leaves the nodes their copy.
func Check(look *compose.Request, want *model.Cluster, base *model.Baseline) (f Facts) {
	running, contents, size := mounted(base.Running.Spec), map[string]map[string][]byte{}, 0
	for _, entry := range model.Unordered(want.Spec.Files) {
		ref := sourceOf(want, entry)
		source := look.Get(ref)
		if i := slices.IndexFunc(running, func(v upstream.Volume) bool { return v.Name == prefix+entry.Name }); source == nil && i >= 0 && base.Applied != nil && slices.Contains(base.Applied.Spec.Files, entry) {
			if f.volumes = append(f.volumes, running[i]); look.Missing(ref) {
				f.Warn("%s does not exist, so the nodes keep the copy that they have. Create it again.", ref)
			}
			continue
		}
		if look.Missing(ref) {
			f.Fail(v1alpha1.ReasonConfigMapMissing, "%s does not exist. Create it, or correct spec.files.", ref)
		}
		content := contentOf(source)
		if source != nil {
			contents[entry.Name] = content
		}
		for _, file := range content {
			size += len(file)
		}
		f.add(want, entry.Name, content)
	}
	if size > maxBytes {
		f.Fail(v1alpha1.ReasonConfigMapInvalid, "The ConfigMaps of spec.files hold %d KiB, and the limit is %d KiB. Shorten them, or build the files into an image.", size>>10, maxBytes>>10)
	}
	eachReference(want, func(path, dir, key string) {
		if _, has := contents[dir][key]; contents[dir] != nil && !has {
			f.Fail(v1alpha1.ReasonConfigMapInvalid, "%s names files/%s/%s, and that entry's ConfigMap has no such key. Add it, or correct the template.", path, dir, compose.Quote(key))
		}
	})
	if f.Held = len(f.Findings) > 0; f.Held {
		// Were the spec unedited, its other resources would be applied all the same.
		f.copies = nil
	}
	f.keepEarlier(want, base, running)
	return f
}

func (f *Facts) add(want *model.Cluster, name string, content map[string][]byte) {
	key := prefix + name + "-" + model.Digest(model.JSON(content))
	item := compose.Item{Key: key, Ref: want.Ref(upstream.ConfigMapKind, key), BinaryData: content, Field: "spec.files"}
	source := corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: item.Ref.Name}}
	f.copies, f.volumes = append(f.copies, item), append(f.volumes, upstream.Volume{Name: prefix + name, Path: upstream.ConfigDir + "/files/" + name, ConfigMap: source})
}

// keepEarlier keeps each copy that a pod may still mount.
func (f *Facts) keepEarlier(want *model.Cluster, base *model.Baseline, running []upstream.Volume) {
	for _, key := range slices.Sorted(maps.Keys(base.Composed)) {
		inUse := !base.Nodes.Current || slices.ContainsFunc(running, func(v upstream.Volume) bool { return v.ConfigMap.Name == want.Child(key) })
		if strings.HasPrefix(key, prefix) && inUse && !slices.ContainsFunc(f.copies, func(item compose.Item) bool { return item.Key == key }) {
			f.copies = append(f.copies, compose.Item{Key: key, Ref: base.Composed[key].Ref(), Deferred: true})
		}
	}
}

// Build mounts the copies, and returns them.
func Build(spec *upstream.ClusterSpec, f Facts) []compose.Item {
	spec.General.AdditionalVolumes = append(spec.General.AdditionalVolumes, f.volumes...)
	return f.copies
}
