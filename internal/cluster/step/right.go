package step

import (
	batchv1 "k8s.io/api/batch/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// WithRight is a task that has one right on the objects that it names, for as long as it runs.
func WithRight(runs *model.Cluster, name, subject string, right rbacv1.PolicyRule, args ...string) Task {
	account := runs.Ref(upstream.ServiceAccountKind, name)
	return Task{
		Name: name, Subject: subject,
		Job: func() batchv1.JobSpec {
			job := Job(runs, name, append(args, "--namespace="+runs.Namespace)...)
			job.Template.Spec.ServiceAccountName, job.Template.Spec.AutomountServiceAccountToken = account.Name, new(true)
			return job
		},
		Beside: []compose.Item{
			{Key: name + "-account", Ref: account},
			{Key: name + "-role", Ref: runs.Ref(upstream.RBACRoleKind, name), Grant: compose.Grant{Rules: []rbacv1.PolicyRule{right}}},
			{Key: name + "-role-binding", Ref: runs.Ref(upstream.RBACBindingKind, name), After: name + "-role", Grant: compose.Grant{
				RoleRef:  &rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: upstream.RBACRoleKind.Name, Name: account.Name},
				Subjects: []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: account.Namespace, Name: account.Name}},
			}},
		},
	}
}

// Tell reports on such a task while it is at work.
func (s State) Tell(reason v1alpha1.Reason, doing string) (r compose.Report) {
	if r.Findings = s.Trouble; s.Failed() {
		doing += " So far that fails: " + s.Why() + "."
	}
	r.Wait(reason, "%s", doing)
	return r
}
