// Package kube is the client of the tests that have an API server.
package kube

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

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
)

// Client fails a test for what it cannot do.
type Client struct {
	API client.Client
	// Patience ends a wait that hangs. It is far above what any step needs.
	Patience time.Duration
}

// Eventually fails a test unless a check passes in time.
func (c *Client) Eventually(t *testing.T, check func() error) {
	t.Helper()
	var err error
	for start := time.Now(); time.Since(start) < c.Patience; time.Sleep(250 * time.Millisecond) {
		if err = check(); err == nil {
			return
		}
	}
	t.Fatalf("after %s: %v", c.Patience, err)
}

// Ref names an object by its id, "name" or "namespace/name".
func Ref(kind compose.Kind, id string) *object.Object {
	return object.New(kind.APIVersion, kind.Name, id, "")
}

// Describe is the kind and the id.
func Describe(o *object.Object) string { return o.GetKind() + " " + object.ID(o) }

// Present turns a condition on an object into a check.
func Present(found bool, o *object.Object) error {
	if found {
		return nil
	}
	return fmt.Errorf("still waiting for %s", Describe(o))
}

// Apply retries only while a new CRD is not served yet.
func (c *Client) Apply(t *testing.T, objects ...*object.Object) {
	t.Helper()
	for _, o := range objects {
		var err error
		c.Eventually(t, func() error {
			err = c.API.Apply(context.Background(), client.ApplyConfigurationFromUnstructured(o.DeepCopy()), client.FieldOwner("test"), client.ForceOwnership)
			return Present(!meta.IsNoMatchError(err) && !errors.IsNotFound(err), o)
		})
		if err != nil {
			t.Fatalf("cannot apply %s: %v", Describe(o), err)
		}
	}
}

// Read returns an object as it is now.
func (c *Client) Read(o *object.Object) (*object.Object, error) {
	current := object.New(o.GetAPIVersion(), o.GetKind(), "", "")
	if err := c.API.Get(context.Background(), client.ObjectKeyFromObject(o), current); err != nil {
		return nil, err
	}
	return current, nil
}

// Get returns an object as it is now, or nil.
func (c *Client) Get(o *object.Object) *object.Object {
	current, _ := c.Read(o)
	return current
}

// List returns the objects of a kind, in one namespace or in all.
func (c *Client) List(kind compose.Kind, namespace string) []*object.Object {
	list := &unstructured.UnstructuredList{Object: map[string]any{"apiVersion": kind.APIVersion, "kind": kind.Name + "List"}}
	object.Check(c.API.List(context.Background(), list, client.InNamespace(namespace)))
	objects := make([]*object.Object, len(list.Items))
	for i := range list.Items {
		objects[i] = &list.Items[i]
	}
	return objects
}

// MergePatch is written in YAML.
func MergePatch(text string) client.Patch {
	return client.RawPatch(types.MergePatchType, object.Must(json.Marshal(object.Value(text))))
}

// Patch merges YAML into an object.
func (c *Client) Patch(t *testing.T, o *object.Object, patch string) {
	t.Helper()
	if err := c.API.Patch(t.Context(), o.DeepCopy(), MergePatch(patch)); err != nil {
		t.Fatalf("cannot patch %s: %v", Describe(o), err)
	}
}

// Edit merges YAML into an object's spec.
func (c *Client) Edit(t *testing.T, o *object.Object, spec string) {
	t.Helper()
	c.Patch(t, o, "spec: "+spec)
}

// PatchStatus waits for an object, and merges YAML into its status.
func (c *Client) PatchStatus(t *testing.T, o *object.Object, patch string) {
	t.Helper()
	if err := c.API.Status().Patch(t.Context(), c.Await(t, o), MergePatch(patch)); err != nil {
		t.Fatalf("cannot patch the status of %s: %v", Describe(o), err)
	}
}

// Await waits until an object exists.
func (c *Client) Await(t *testing.T, o *object.Object) *object.Object {
	t.Helper()
	var current *object.Object
	c.Eventually(t, func() (err error) {
		current, err = c.Read(o)
		return err
	})
	return current
}

// AwaitField waits until a field is the whole of some YAML.
func (c *Client) AwaitField(t *testing.T, o *object.Object, path, want string) {
	t.Helper()
	c.Eventually(t, func() error {
		got := object.At(c.Get(o), path)
		if cmp.Equal(got, object.Value(want)) {
			return nil
		}
		return fmt.Errorf("%s of %s is %v, want %v", path, Describe(o), got, want)
	})
}

// Condition is empty if the object has none of that type.
func Condition(o *object.Object, conditionType string) metav1.Condition {
	if found := meta.FindStatusCondition(object.As[[]metav1.Condition](object.At(o, "status.conditions")), conditionType); found != nil {
		return *found
	}
	return metav1.Condition{}
}

// AwaitCondition waits until a condition has a status.
func (c *Client) AwaitCondition(t *testing.T, o *object.Object, conditionType string, status metav1.ConditionStatus) {
	t.Helper()
	c.Eventually(t, func() error {
		if current := c.Get(o); Condition(current, conditionType).Status != status {
			return fmt.Errorf("%s is not %s=%s: %v", Describe(o), conditionType, status, object.At(current, "status"))
		}
		return nil
	})
}

// Expect waits for a phase and a reason, in the status and in the conditions.
func (c *Client) Expect(t *testing.T, o *object.Object, phase v1alpha1.Phase, reason v1alpha1.Reason, parts ...string) v1alpha1.ClusterStatus {
	t.Helper()
	var status v1alpha1.ClusterStatus
	c.Eventually(t, func() error {
		current := c.Get(o)
		status = object.As[v1alpha1.ClusterStatus](object.At(current, "status"))
		available, accepted := Condition(current, v1alpha1.ConditionAvailable), Condition(current, v1alpha1.ConditionAccepted)
		if status.Phase == phase && status.Reason == reason && available.Reason == string(reason) &&
			(accepted.Status == "False") == (reason == v1alpha1.ReasonSpecRefused) && (Condition(current, "Ready").Status == "True") == status.Ready &&
			!slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(status.Message, part) }) {
			return nil
		}
		return fmt.Errorf("%s is not %s, %s with %q: %v", Describe(o), phase, reason, parts, object.At(current, "status"))
	})
	return status
}

// ExpectReady waits for Ready, with parts of its message.
func (c *Client) ExpectReady(t *testing.T, o *object.Object, parts ...string) v1alpha1.ClusterStatus {
	t.Helper()
	return c.Expect(t, o, v1alpha1.PhaseReady, v1alpha1.ReasonAvailable, parts...)
}

// ExpectRefused waits for a refusal, with parts of its message.
func (c *Client) ExpectRefused(t *testing.T, o *object.Object, parts ...string) v1alpha1.ClusterStatus {
	t.Helper()
	return c.Expect(t, o, v1alpha1.PhaseFailed, v1alpha1.ReasonSpecRefused, parts...)
}

// ExpectUndeletable waits until deleting an object is refused.
func (c *Client) ExpectUndeletable(t *testing.T, o *object.Object, why string) {
	t.Helper()
	c.Eventually(t, func() error {
		if err := c.API.Delete(t.Context(), o.DeepCopy(), client.DryRunAll); err == nil || !strings.Contains(err.Error(), why) {
			return fmt.Errorf("deleting %s is not refused for %q: %w", Describe(o), why, err)
		}
		return nil
	})
}

// BeginDelete retries while a Usage is still being released.
func (c *Client) BeginDelete(t *testing.T, o *object.Object, options ...client.DeleteOption) {
	t.Helper()
	c.Eventually(t, func() error { return client.IgnoreNotFound(c.API.Delete(t.Context(), o.DeepCopy(), options...)) })
}

// AwaitGone waits until none of some objects exists.
func (c *Client) AwaitGone(t *testing.T, objects ...*object.Object) {
	t.Helper()
	for _, o := range objects {
		c.Eventually(t, func() error {
			if current, err := c.Read(o); !errors.IsNotFound(err) {
				return fmt.Errorf("%s is still there: %v", Describe(o), object.At(current, "metadata.finalizers"))
			}
			return nil
		})
	}
}

// Delete deletes an object, and waits until it has gone.
func (c *Client) Delete(t *testing.T, o *object.Object, options ...client.DeleteOption) {
	t.Helper()
	c.BeginDelete(t, o, options...)
	c.AwaitGone(t, o)
}

// HandBack follows docs/adopt.md. The claim is nil for a composite that has none.
func (c *Client) HandBack(t *testing.T, claim, xr, cluster *object.Object) {
	t.Helper()
	composites := slices.DeleteFunc([]*object.Object{claim, xr}, func(o *object.Object) bool { return o == nil })
	for _, o := range composites {
		c.Patch(t, o, `metadata: {annotations: {crossplane.io/paused: "true"}}`)
		c.AwaitCondition(t, o, "Synced", "False")
	}
	c.BeginDelete(t, xr, client.PropagationPolicy(metav1.DeletePropagationOrphan))
	c.AwaitField(t, cluster, "metadata.ownerReferences", "null")
	for _, o := range slices.Backward(composites) {
		c.BeginDelete(t, o)
		c.Patch(t, o, "metadata: {finalizers: null}")
		c.AwaitGone(t, o)
	}
}
