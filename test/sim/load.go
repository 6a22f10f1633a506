package sim

import (
	"fmt"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"

	"github.com/functionopensearch/function-opensearch/test/object"
)

// WithVolumes returns the last request, with as many more volume claims in the answer to its look-up of those.
func (p *Plane) WithVolumes(count int) *fnv1.RunFunctionRequest {
	req := proto.CloneOf(p.Request)
	for _, found := range req.GetRequiredResources() {
		if len(found.GetItems()) == 0 || found.GetItems()[0].GetResource().AsMap()["kind"] != "PersistentVolumeClaim" {
			continue
		}
		volume := &object.Object{Object: found.GetItems()[0].GetResource().AsMap()}
		object.Patch(volume, `{metadata: {finalizers: [kubernetes.io/pvc-protection], annotations: {pv.kubernetes.io/bind-completed: "yes", pv.kubernetes.io/bound-by-controller: "yes",
			volume.kubernetes.io/storage-provisioner: ebs.csi.aws.com}},
			spec: {volumeMode: Filesystem, volumeName: pvc-0c6e8a52-6d0c-4a36-9c55-6f1d1f0b7a11}, status: {accessModes: [ReadWriteOnce], capacity: {storage: 100Gi}}}`)
		volume.SetManagedFields(managedFields(volume.DeepCopy(), volume))
		for i, name := 0, volume.GetName(); i < count; i++ {
			volume.SetName(fmt.Sprint(name, "0", i))
			found.Items = append(found.Items, &fnv1.Resource{Resource: toStruct(volume)})
		}
		return req
	}
	p.t.Fatalf("the request has no volume")
	return nil
}
