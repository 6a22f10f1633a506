package world_test

import (
	"maps"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/dynamic/fake"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/manifest"
	"github.com/functionopensearch/function-opensearch/internal/world"
	"github.com/functionopensearch/function-opensearch/test/object"
)

func TestAFleetsResourcesAreListedOnceButForItsSecrets(t *testing.T) {
	var xrs []*object.Object
	var stored []runtime.Object
	for _, name := range []string{"a", "b"} {
		xr := object.Composite(v1alpha1.KindInstance, name+"/search", "{crossplane: {resourceRefs: [{apiVersion: v1, kind: Service, name: door}, {apiVersion: v1, kind: Secret, name: login}]}}")
		for _, o := range []*object.Object{object.New("v1", "Service", name+"/door", ""), object.Secret(name + "/login")} {
			o.SetLabels(map[string]string{"crossplane.io/composite": "search"})
			o.SetAnnotations(map[string]string{manifest.KeyAnnotation: o.GetName(), compose.OwnerAnnotation: manifest.Owner(xr)})
			stored = append(stored, o)
		}
		xrs = append(xrs, xr)
	}
	for fleet, want := range map[bool]string{false: "[get services, get secrets, get services, get secrets]", true: "[list services, get secrets, get secrets]"} {
		api := fake.NewSimpleDynamicClient(runtime.NewScheme(), stored...)
		cluster := &world.Cluster{API: api, Fleet: fleet}
		for _, xr := range xrs {
			composed := object.Must(cluster.Composed(t.Context(), xr, world.Wrap(xr)))
			object.Equal(t, slices.Sorted(maps.Keys(composed)), "[door, login]")
			object.Equal(t, composed["door"].GetNamespace(), xr.GetNamespace())
		}
		var asked []string
		for _, action := range api.Actions() {
			asked = append(asked, action.GetVerb()+" "+action.GetResource().Resource)
		}
		object.Equal(t, asked, want)
	}
}
