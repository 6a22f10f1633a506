package main

import (
	"context"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/input/v1beta1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/preview"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
	"github.com/functionopensearch/function-opensearch/internal/world"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/sim"
)

// nodePods has, by name, the digest that each was built from.
func nodePods(p *sim.Plane) map[string]string {
	pods := map[string]string{}
	for _, id := range p.IDs() {
		if o := p.Get(id); o.GetKind() == "Pod" && o.GetLabels()[upstream.PoolLabel] != "" {
			pods[id] = o.GetAnnotations()[model.DigestAnnotation]
		}
	}
	return pods
}

func TestAPreviewSaysWhatTheEditThenDoes(t *testing.T) {
	object.Property(t, func(t *rapid.T) {
		p := anyCluster(t)
		if !p.Status().Ready {
			return
		}
		runs := []*object.Object{p.XR.DeepCopy()}
		for _, id := range p.IDs() {
			runs = append(runs, p.Get(id).DeepCopy())
		}
		before, secrets := nodePods(p), secretValues(p)
		p.Edit(rapid.SampledFrom(edits).Draw(t, "edit"))
		previewer := &preview.Previewer{World: object.Must(world.NewFiles(runs, "shop")), Inputs: []*object.Object{object.New(v1beta1.APIVersion, v1beta1.Kind, "", "")}}
		report := object.Must(previewer.Run(context.Background(), []*object.Object{p.XR.DeepCopy()}))
		v, text := report.Claims[0], report.Text()+model.JSON(report)
		for _, value := range secrets {
			if strings.Contains(text, value) {
				t.Fatalf("%q leaked", value)
			}
		}

		status, after := p.Run().Status(), nodePods(p)
		if v.Has(preview.Refuse) != (status.Reason == v1alpha1.ReasonSpecRefused) || v.Has(preview.Wait) != (status.Failed && !v.Has(preview.Refuse)) {
			t.Fatalf("the preview said\n%sand the status %s: %s", report.Text(), status.Reason, status.Message)
		}
		if status.Failed {
			return
		}
		var restarted, added int32
		for id, digest := range after {
			if was, existed := before[id]; !existed {
				added++
			} else if was != digest {
				restarted++
			}
		}
		gone := int32(len(before)-len(after)) + added //nolint:gosec // A few pods.
		// A node that is to leave may be restarted first.
		said := v.Counts
		if added != said[preview.Add] || gone != said[preview.Drain]+said[preview.Remove]+said[preview.Stop] || restarted > said[preview.Restart] || restarted < said[preview.Restart]-gone {
			t.Fatalf("the preview said\n%sbut %d nodes restarted, %d came and %d went", report.Text(), restarted, added, gone)
		}
	})
}
