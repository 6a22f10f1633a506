//go:build e2e

package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/process"
)

func ref(kind compose.Kind, id string) *object.Object {
	return object.New(kind.APIVersion, kind.Name, id, "")
}

func describe(o *object.Object) string { return o.GetKind() + " " + object.ID(o) }

func present(found bool, o *object.Object) error {
	if found {
		return nil
	}
	return fmt.Errorf("still waiting for %s", describe(o))
}

// apply retries only while a new CRD is not served yet.
func (p *plane) apply(t *testing.T, objects ...*object.Object) {
	t.Helper()
	for _, o := range objects {
		var err error
		process.Eventually(t, func() error {
			err = p.client.Apply(context.Background(), client.ApplyConfigurationFromUnstructured(o.DeepCopy()), client.FieldOwner("test"), client.ForceOwnership)
			return present(!meta.IsNoMatchError(err) && !errors.IsNotFound(err), o)
		})
		if err != nil {
			t.Fatalf("cannot apply %s: %v", describe(o), err)
		}
	}
}

func (p *plane) read(o *object.Object) (*object.Object, error) {
	current := object.New(o.GetAPIVersion(), o.GetKind(), "", "")
	if err := p.client.Get(context.Background(), client.ObjectKeyFromObject(o), current); err != nil {
		return nil, err
	}
	return current, nil
}

// get returns an object as it is now, or nil.
func (p *plane) get(o *object.Object) *object.Object {
	current, _ := p.read(o)
	return current
}

func (p *plane) list(kind compose.Kind, namespace string) []*object.Object {
	list := &unstructured.UnstructuredList{Object: map[string]any{"apiVersion": kind.APIVersion, "kind": kind.Name + "List"}}
	object.Check(p.client.List(context.Background(), list, client.InNamespace(namespace)))
	objects := make([]*object.Object, len(list.Items))
	for i := range list.Items {
		objects[i] = &list.Items[i]
	}
	return objects
}

func mergePatch(text string) client.Patch {
	return client.RawPatch(types.MergePatchType, object.Must(json.Marshal(object.Value(text))))
}

func (p *plane) patch(t *testing.T, o *object.Object, patch string) {
	t.Helper()
	if err := p.client.Patch(t.Context(), o.DeepCopy(), mergePatch(patch)); err != nil {
		t.Fatalf("cannot patch %s: %v", describe(o), err)
	}
}

func (p *plane) edit(t *testing.T, o *object.Object, spec string) {
	t.Helper()
	p.patch(t, o, "spec: "+spec)
}

func (p *plane) patchStatus(t *testing.T, o *object.Object, patch string) {
	t.Helper()
	if err := p.client.Status().Patch(t.Context(), p.await(t, o), mergePatch(patch)); err != nil {
		t.Fatalf("cannot patch the status of %s: %v", describe(o), err)
	}
}

func (p *plane) await(t *testing.T, o *object.Object) *object.Object {
	t.Helper()
	var current *object.Object
	process.Eventually(t, func() (err error) {
		current, err = p.read(o)
		return err
	})
	return current
}

// awaitField waits until a field is the whole of some YAML.
func (p *plane) awaitField(t *testing.T, o *object.Object, path, want string) {
	t.Helper()
	process.Eventually(t, func() error {
		got := object.At(p.get(o), path)
		if cmp.Equal(got, object.Value(want)) {
			return nil
		}
		return fmt.Errorf("%s of %s is %v, want %v", path, describe(o), got, want)
	})
}

func condition(o *object.Object, conditionType string) metav1.Condition {
	if found := meta.FindStatusCondition(object.As[[]metav1.Condition](object.At(o, "status.conditions")), conditionType); found != nil {
		return *found
	}
	return metav1.Condition{}
}

func (p *plane) awaitCondition(t *testing.T, o *object.Object, conditionType string, status metav1.ConditionStatus) {
	t.Helper()
	process.Eventually(t, func() error {
		if current := p.get(o); condition(current, conditionType).Status != status {
			return fmt.Errorf("%s is not %s=%s: %v", describe(o), conditionType, status, object.At(current, "status"))
		}
		return nil
	})
}

// expect waits for a phase and a reason, in the status and in the conditions.
func (p *plane) expect(t *testing.T, o *object.Object, phase v1alpha1.Phase, reason v1alpha1.Reason, parts ...string) v1alpha1.ClusterStatus {
	t.Helper()
	var status v1alpha1.ClusterStatus
	process.Eventually(t, func() error {
		current := p.get(o)
		status = object.As[v1alpha1.ClusterStatus](object.At(current, "status"))
		available, accepted := condition(current, v1alpha1.ConditionAvailable), condition(current, v1alpha1.ConditionAccepted)
		if status.Phase == phase && status.Reason == reason && available.Reason == string(reason) &&
			(accepted.Status == "False") == (reason == v1alpha1.ReasonSpecRefused) && (condition(current, "Ready").Status == "True") == status.Ready &&
			!slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(status.Message, part) }) {
			return nil
		}
		return fmt.Errorf("%s is not %s, %s with %q: %v", describe(o), phase, reason, parts, object.At(current, "status"))
	})
	return status
}

func (p *plane) expectReady(t *testing.T, o *object.Object, parts ...string) v1alpha1.ClusterStatus {
	t.Helper()
	return p.expect(t, o, v1alpha1.PhaseReady, v1alpha1.ReasonAvailable, parts...)
}

func (p *plane) expectRefused(t *testing.T, o *object.Object, parts ...string) v1alpha1.ClusterStatus {
	t.Helper()
	return p.expect(t, o, v1alpha1.PhaseFailed, v1alpha1.ReasonSpecRefused, parts...)
}

func (p *plane) expectUndeletable(t *testing.T, o *object.Object, why string) {
	t.Helper()
	process.Eventually(t, func() error {
		if err := p.client.Delete(t.Context(), o.DeepCopy(), client.DryRunAll); err == nil || !strings.Contains(err.Error(), why) {
			return fmt.Errorf("deleting %s is not refused for %q: %w", describe(o), why, err)
		}
		return nil
	})
}

// beginDelete retries while a Usage is still being released.
func (p *plane) beginDelete(t *testing.T, o *object.Object, options ...client.DeleteOption) {
	t.Helper()
	process.Eventually(t, func() error { return client.IgnoreNotFound(p.client.Delete(t.Context(), o.DeepCopy(), options...)) })
}

func (p *plane) awaitGone(t *testing.T, objects ...*object.Object) {
	t.Helper()
	for _, o := range objects {
		process.Eventually(t, func() error {
			if current, err := p.read(o); !errors.IsNotFound(err) {
				return fmt.Errorf("%s is still there: %v", describe(o), object.At(current, "metadata.finalizers"))
			}
			return nil
		})
	}
}

func (p *plane) delete(t *testing.T, o *object.Object, options ...client.DeleteOption) {
	t.Helper()
	p.beginDelete(t, o, options...)
	p.awaitGone(t, o)
}
