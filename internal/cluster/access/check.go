package access

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/cluster/step"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/job/setup"
)

// Facts are what the connection Secrets are built from.
type Facts struct {
	compose.Report

	connections []connection
}

type connection struct {
	model.Account

	// password is empty when there is none to give yet.
	password []byte
}

// login is a user as OpenSearch should have it.
type login struct {
	setup.User

	// secret and key are where password is. All are empty until there is one.
	secret, key string
	password    []byte
}

// loginOf prefers a supplied password, and keeps to the connection Secret's while that cannot be used.
func loginOf(look *compose.Request, want *model.Cluster, base *model.Baseline, a model.Account) login {
	l := login{User: setup.User{Name: want.Child(a.Name), Role: a.Role}}
	if name, key := string(a.Password.Name), passwordKeyOf(a.Password); name != "" {
		if supplied := want.SecretData(look, name)[key]; len(supplied) > 0 && model.PasswordFault(supplied) == "" {
			l.secret, l.key, l.password = name, key, supplied
			return l
		}
	}
	if l.password = given(base, prefixConnection+a.Name); len(l.password) > 0 {
		l.secret, l.key = want.ConnectionSecret(a.Name), model.PasswordKey
	}
	return l
}

// given is the password in a connection Secret.
func given(base *model.Baseline, key string) []byte {
	return base.Composed[key].SecretData()[model.PasswordKey]
}

// proof is its entry in the journal's Logins.
func (l login) proof(base *model.Baseline) string {
	return model.Digest(step.Salt(base) + model.JSON(l.Role) + string(l.password))
}

func (l login) works(base *model.Baseline) bool { return base.Journal.Logins[l.Name] == l.proof(base) }

// givenOut reports whether it works, and is in the account's connection Secret.
func (l login) givenOut(base *model.Baseline, a model.Account) bool {
	return l.works(base) && bytes.Equal(l.password, given(base, prefixConnection+a.Name))
}

// Check finds each account's password, and keeps a cluster from being Ready until OpenSearch has just these accounts.
func Check(look *compose.Request, want *model.Cluster, base *model.Baseline, accounts []model.Account) (f Facts) {
	settled := true
	for _, a := range accounts {
		if a.Unused {
			continue
		}
		l := loginOf(look, want, base, a)
		f.connections, settled = append(f.connections, connection{a, passwordToGive(look, want, base, a, l)}), settled && l.givenOut(base, a)
	}
	removed := slices.ContainsFunc(slices.Collect(maps.Keys(base.Journal.Logins)), func(username string) bool {
		account, ours := strings.CutPrefix(username, want.Child(""))
		return ours && !slices.ContainsFunc(f.connections, func(c connection) bool { return c.Name == account })
	})
	// The step follows the spec that was applied, so it tells of an edit only from the next call.
	edited := base.Applied != nil && declared(base.Applied.Spec) != declared(want.Spec)
	if (!settled || removed || edited) && look.Live() && !base.Memory.Recovering {
		f.Wait(v1alpha1.ReasonConfiguring, checking)
	}
	return f
}

func declared(spec v1alpha1.ClusterSpec) string {
	return model.JSON([]any{spec.SSO, spec.Groups, spec.IndexTemplates})
}

func passwordToGive(look *compose.Request, want *model.Cluster, base *model.Baseline, a model.Account, l login) []byte {
	kept := look.Existing(prefixConnection+a.Name, want.SecretRef(want.ConnectionSecret(a.Name))).SecretData()[model.PasswordKey]
	switch {
	// OpenSearch may refuse a supplied password, and then goes on taking any earlier one.
	case len(l.password) > 0 && (!look.Live() || l.works(base)):
		return l.password
	case len(kept) > 0 || a.Password.Name != "":
		return kept
	// A plain render of a spec with no users gives the same bytes every time.
	case a.Internal && base.Cluster == nil && !look.Live():
		return nil
	}
	return model.NewPassword(look)
}
