//go:build e2e

package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/job"
	"github.com/functionopensearch/function-opensearch/internal/job/report"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
	"github.com/functionopensearch/function-opensearch/test/kube"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

// repair runs the real code of Replace, Correct or Mark, as the Job's ServiceAccount.
func (p *plane) repair(o *object.Object) (result report.Report) {
	pod, config := object.As[corev1.PodSpec](object.At(o, "spec.template.spec")), rest.CopyConfig(p.config)
	config.Impersonate.UserName = "system:serviceaccount:" + o.GetNamespace() + ":" + pod.ServiceAccountName
	other := kube.Ref(upstream.PodKind, o.GetNamespace()+"/search-nodes-2")
	if err := object.Must(client.New(config, client.Options{})).Delete(p.t.Context(), other, client.DryRunAll); !apierrors.IsForbidden(err) {
		p.t.Errorf("%s may delete another pod: %v", o.GetName(), err)
	}

	var commands job.Commands
	file := filepath.Join(p.dir, string(o.GetUID()))
	args := append(slices.Clone(pod.Containers[0].Command[1:]), "--report-file", file)
	for _, arg := range pod.Containers[0].Args {
		args = append(args, strings.ReplaceAll(arg, "$$", "$"))
	}
	parsed := object.Must(kong.Must(&commands).Parse(args))
	commands.Replace.Config, commands.Correct.Config, commands.Mark.Config = config, config, config
	// The operator is played in the same turn, so no volume could come meanwhile.
	commands.Mark.Patience, commands.Mark.Linger = 0, 0
	selected, _ := parsed.Selected().Target.Addr().Interface().(job.Job)
	if err := commands.Perform(p.t.Context(), selected); err != nil {
		p.t.Errorf("%s failed: %v", o.GetName(), err)
	}
	object.Check(json.Unmarshal(object.Must(os.ReadFile(file)), &result))
	return result
}

func (p *plane) testSteps(t *testing.T) {
	claim, cluster := p.running(t, v1alpha1.KindInstance, "steps", "{profile: production}"), clusterIn("steps")
	p.AwaitField(t, kube.Ref(upstream.BudgetKind, "steps/search-budget"), "spec.minAvailable", "2")
	check := p.unchanged(t, cluster)
	p.Edit(t, claim, "{settings: {"+standin.UnknownSetting+": '4'}}")
	p.Expect(t, claim, failed, v1alpha1.ReasonTrialFailed, standin.UnknownSetting)
	object.Equal(t, object.At(p.Await(t, kube.Ref(upstream.JobKind, "steps/search-trial-1")), "spec.template.spec.initContainers.0.image"), p.registry+"/function-opensearch:"+version)
	check()

	p.Edit(t, claim, "{settings: null, skipTrial: true, version: "+standin.MissingVersion+"}")
	p.Expect(t, claim, failed, v1alpha1.ReasonImagePullFailed, "search-nodes-0")
	p.pause("steps")
	p.PatchStatus(t, cluster, "status: {componentsStatus: [{component: Upgrader, status: Upgrading, description: nodes}]}")
	p.Edit(t, claim, "{version: null}")
	p.AwaitField(t, cluster, "status.componentsStatus", "[{component: RollingRestart, status: InProgress}]")
	p.resume("steps")
	p.ExpectReady(t, claim, "OpenSearch 3.5.0")
	p.AwaitGone(t, kube.Ref(upstream.RBACRoleKind, "steps/search-replace"), kube.Ref(upstream.ServiceAccountKind, "steps/search-correct"))
}
