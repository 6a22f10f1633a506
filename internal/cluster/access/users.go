// Package access gives the admin and each account a login, and a Secret that holds it.
package access

import (
	"cmp"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/cluster/step"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/job/report"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// Accounts lists those of spec.users.
func Accounts(want *model.Cluster) (accounts []model.Account) {
	for i, user := range want.Spec.Users {
		role := RoleFor(user.Access, user.Indices)
		accounts = append(accounts, model.Account{
			Name: string(user.Name), Path: model.Indexed("spec.users", i) + ".name", Password: user.PasswordSecret,
			Role: role, Summary: string(cmp.Or(user.Access, v1alpha1.AccessRead)) + " " + strings.Join(role.Indices[0].Patterns, ","),
		})
	}
	return accounts
}

// Validate gives each account a name of its own.
func Validate(accounts []model.Account) (r compose.Report) {
	reserved, seen := map[string]bool{upstream.AdminUsername: true, upstream.DashboardsUsername: true, step.Restore: true}, map[string]bool{}
	for _, a := range accounts {
		reserved[a.Name] = reserved[a.Name] || a.Internal
	}
	for _, a := range accounts {
		switch {
		case a.Internal:
		case reserved[a.Name]:
			r.Refuse(a.Path, "%q is reserved; choose another name", a.Name)
		case seen[a.Name]:
			r.Refuse(a.Path, "%q is used twice; give each user its own name", a.Name)
		}
		seen[a.Name] = true
	}
	return r
}

// Secrets lists those that hold passwords.
func Secrets(want *model.Cluster, accounts []model.Account) []model.Secret {
	needs := []model.Secret{model.Login(want.Spec.AdminCredentialsSecret, "spec.adminCredentialsSecret", upstream.AdminUsername), {Name: want.AdminConnectionSecret()}, {Name: want.Child(step.KeyPasswords)}}
	for _, a := range accounts {
		if key := passwordKeyOf(a.Password); !a.Unused {
			supplied := model.Secret{Name: string(a.Password.Name), Path: strings.TrimSuffix(a.Path, "name") + "passwordSecret", Keys: []string{key}, Password: key}
			needs = append(needs, supplied, model.Secret{Name: want.ConnectionSecret(a.Name)})
		}
	}
	return needs
}

func passwordKeyOf(ref v1alpha1.PasswordRef) string {
	return cmp.Or(string(ref.Key), model.PasswordKey)
}

// Status tells of the admin's Secrets and of each user.
func Status(look *compose.Request, want *model.Cluster, base *model.Baseline, status *v1alpha1.ClusterStatus, result compose.Result) {
	status.CredentialsSecret = credentialsSecret(want)
	if _, composed := result.Resources[keyConnection]; composed {
		status.Binding = &v1alpha1.Binding{Name: want.AdminConnectionSecret()}
	}
	for _, a := range Accounts(want) {
		user := v1alpha1.UserStatus{Name: a.Name, Secret: want.ConnectionSecret(a.Name), Ready: loginOf(look, want, base, a).givenOut(base, a)}
		if run := base.Journal.Runs[step.Configure]; !user.Ready && run.Outcome == report.Failed {
			user.Message = compose.Quote(run.Message)
		} else if !user.Ready {
			user.Message = "waiting for the Configure step"
		}
		status.Users = append(status.Users, user)
	}
}
