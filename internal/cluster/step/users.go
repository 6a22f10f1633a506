package step

import (
	"slices"

	batchv1 "k8s.io/api/batch/v1"

	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/job/setup"
)

// KeyPasswords is that of the Secret with the passwords of the steps' own users.
const KeyPasswords = "steps"

// users can read no document.
var users = []setup.User{
	{Name: username(Drain), Role: setup.Role{Cluster: []string{"cluster:monitor/state", "cluster:monitor/allocation/explain", "cluster:admin/settings/update", "cluster:admin/voting_config/*"}}},
	{Name: username(Snapshot), Role: setup.Role{Cluster: []string{"cluster:monitor/main", "cluster:admin/repository/get", "cluster:admin/snapshot/create", "cluster:admin/snapshot/get"}}},
	{Name: username(Watch), Role: setup.Role{Cluster: []string{"cluster:monitor/health", "cluster:monitor/state", "cluster:monitor/nodes/stats", "cluster:admin/repository/get", "cluster:admin/repository/verify"}}},
	{Name: username(Inspect), Role: setup.Role{Cluster: []string{"cluster:monitor/state", "indices:admin/index_template/simulate"}}},
	{Name: username(Restore), Role: setup.Role{
		Cluster: []string{"cluster:admin/repository/get", "cluster:admin/snapshot/get", "cluster:admin/snapshot/restore", "cluster:monitor/state"},
		// The security plugin demands both rights to write of whoever restores.
		Indices: []setup.IndexRights{{Patterns: []string{"*"}, Actions: []string{"indices:admin/create", "indices:data/write/index", "indices:monitor/recovery"}}},
	}},
}

var usersDigest = model.Digest(model.JSON(users))

// Users lists the steps' own. Two exist only while they are needed.
func Users(runs *model.Cluster, restoring bool) []setup.User {
	return slices.DeleteFunc(slices.Clone(users), func(user setup.User) bool {
		return user.Name == username(Restore) && !restoring || user.Name == username(Inspect) && len(runs.Spec.Files) == 0
	})
}

// username has an underscore, which no account's can.
func username(step string) string { return "step_" + step }

// Passwords returns that Secret, with each password under its user's name.
func Passwords(look *compose.Request, want *model.Cluster) compose.Item {
	item := compose.Item{Key: KeyPasswords, Ref: want.Ref(compose.Secret, KeyPasswords), Data: map[string][]byte{}, After: model.KeyCluster}
	existing := look.Existing(item.Key, item.Ref).SecretData()
	for _, user := range users {
		if item.Data[user.Name] = existing[user.Name]; len(existing[user.Name]) == 0 {
			item.Data[user.Name] = model.NewPassword(look)
		}
	}
	return item
}

// Salt keeps a digest in the journal from telling anything of a weak password. It changes with
// each of the operator's security Jobs, which drop the users, and is empty until one has ended.
func Salt(base *model.Baseline) string {
	salt, passwords := base.LastDrop(), base.Composed[KeyPasswords].SecretData()
	for _, user := range users {
		if salt == "" || len(passwords[user.Name]) == 0 {
			return ""
		}
		salt += string(passwords[user.Name])
	}
	return salt
}

func equipment(base *model.Baseline) string {
	if salt := Salt(base); salt != "" {
		return model.Digest(salt + usersDigest)
	}
	return ""
}

// AsItself is a task's Job, run as the step's own user. It is nil until there is one.
func (s *Steps) AsItself(runs *model.Cluster, name string, args ...string) func() batchv1.JobSpec {
	if s.Journal.Equipped != s.Equipment || s.Journal.Logins[username(name)] == "" {
		return nil
	}
	// A connection Secret has both CAs while the nodes move to a new one.
	caSecret := runs.AdminConnectionSecret()
	if s.base.Composed[model.KeyConnection] == nil {
		caSecret = s.Served.HTTPSecret
	}
	return func() batchv1.JobSpec {
		return As(Calling(runs, caSecret, s.Served.Host, name, args...), username(name), runs.Child(KeyPasswords), username(name))
	}
}
