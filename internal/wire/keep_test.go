package wire

import (
	"testing"

	"google.golang.org/protobuf/types/known/structpb"

	fixture "github.com/functionopensearch/function-opensearch/test/object"
)

func TestAKeptObjectClaimsNoFieldOfAnotherController(t *testing.T) {
	observed := fixture.Must(structpb.NewValue(fixture.Value(`
apiVersion: v1
kind: Service
metadata:
  name: a
  namespace: b
  uid: c
  labels: {ours: a, theirs: b}
  finalizers: [theirs]
  managedFields:
  - manager: apiextensions.crossplane.io/composed/0123
    fieldsV1:
      f:metadata: {"f:labels": {"f:ours": {}}}
      f:spec: {"f:selector": {}, "f:ports": {'k:{"port":9200}': {".": {}, "f:port": {}}}}
  - manager: controller
    fieldsV1:
      f:spec: {"f:clusterIP": {}}
spec:
  clusterIP: 10.0.0.1
  selector: {a: b}
  ports: [{port: 9200, nodePort: 30000}, {port: 80}]
status: {a: b}`)))
	fixture.Equal(t, kept(Object(observed.GetStructValue()), nil).AsMap(),
		"{apiVersion: v1, kind: Service, metadata: {name: a, namespace: b, labels: {ours: a}}, spec: {selector: {a: b}, ports: [{port: 9200}]}}")
}
