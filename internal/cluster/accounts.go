package cluster

import (
	"encoding/base32"
	"fmt"
	"io"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// Each account's keys are these prefixes and its name.
const (
	prefixUser       = "user-"
	prefixRole       = "role-"
	prefixBinding    = "binding-"
	prefixConnection = keyConnection + "-"

	passwordEntropyBytes = 20
)

func (c *composer) accounts() []compose.Item {
	var items []compose.Item
	for _, a := range c.accountList() {
		if a.name == restoreUser && !c.restoring() {
			continue
		}
		items = append(items, c.accountItems(a)...)
		// The operator reports errors for every account while nodes start.
		if why, failing := c.accountState(a.name); failing && c.past.serving() {
			c.warn("User %s does not work: %s.", c.child(a.name), why)
		}
	}
	return items
}

func (c *composer) accountItems(a account) []compose.Item {
	cluster, username := upstream.Named{Name: c.name}, c.child(a.name)
	secret := c.connection(prefixConnection+a.name, c.connectionSecret(a.name), username, c.passwordOf(a))
	secret.Field = a.path
	items := []compose.Item{secret}
	for _, item := range []compose.Item{
		{Key: prefixUser + a.name, Ref: c.ref(upstream.UserKind, a.name), Spec: upstream.UserSpec{Cluster: cluster, PasswordFrom: upstream.SecretKey{Name: secret.Ref.Name, Key: passwordKey}}},
		{Key: prefixRole + a.name, Ref: c.ref(upstream.RoleKind, a.name), Spec: a.role(cluster)},
		{Key: prefixBinding + a.name, Ref: c.ref(upstream.RoleBindingKind, a.name), Spec: upstream.RoleBindingSpec{Cluster: cluster, Roles: []string{username}, Users: []string{username}}},
	} {
		item.Hold = item.Ref.Kind == upstream.RoleKind && c.Observed[item.Key] == nil && c.oldRolesRemain()
		if item.Field = a.path; !c.pinnedToEarlierCluster(item.Key) {
			items = append(items, c.afterCluster(item))
		}
	}
	return items
}

// oldRolesRemain is true on retained volumes until the security Job has cleared
// them. The operator ignores for ever a role that it first finds there.
func (c *composer) oldRolesRemain() bool {
	if !c.past.record.Formed {
		return false
	}
	if job := c.Get(c.securityJobRef()); job != nil {
		return !job.Condition("Complete").True() && !job.Condition("Failed").True()
	}
	return !c.past.answering()
}

// pinnedToEarlierCluster finds an object that the operator will never apply
// again. Dropping it makes Crossplane delete it, and it is then created anew.
func (c *composer) pinnedToEarlierCluster(key string) bool {
	pinned := compose.As[upstream.Access](c.Observed[key]).Status.ManagedCluster
	return pinned != "" && c.past.cluster != nil && c.past.cluster.Metadata.UID != "" && pinned != c.past.cluster.Metadata.UID
}

// passwordOf is empty when there is none to give yet.
func (c *composer) passwordOf(a account) []byte {
	if name := string(a.password.Name); name != "" {
		if supplied := c.secretData(name)[passwordKeyOf(a.password)]; passwordFault(supplied) == "" {
			return supplied
		}
		return nil
	}
	if kept := c.Existing(prefixConnection+a.name, c.secretRef(c.connectionSecret(a.name))).SecretData()[passwordKey]; len(kept) > 0 {
		return kept
	}
	// A plain render of a spec with no users gives the same bytes every time.
	if a.internal && c.past.cluster == nil && !c.Live() {
		return nil
	}
	entropy := make([]byte, passwordEntropyBytes)
	if _, err := io.ReadFull(c.Random, entropy); err != nil {
		panic(fmt.Errorf("cannot generate a password: %w", err))
	}
	return base32.StdEncoding.AppendEncode(nil, entropy)
}

// accountState says why an account does not work, or nothing if it does.
func (c *composer) accountState(name string) (why string, failing bool) {
	for _, prefix := range []string{prefixUser, prefixRole, prefixBinding} {
		observed := c.Observed[prefix+name]
		switch status := compose.As[upstream.Access](observed).Status; status.State {
		case "CREATED":
		case "ERROR":
			return fmt.Sprintf("%s is in error: %s", observed.Ref(), compose.Quote(status.Reason)), true
		case "IGNORED":
			return fmt.Sprintf("OpenSearch already has a role called %s, so the operator ignores %s; delete both, or rename the user", c.child(name), observed.Ref()), true
		default:
			why = "waiting for the operator to create it"
		}
	}
	return why, false
}

func (c *composer) userStatuses(users []v1alpha1.User) []v1alpha1.UserStatus {
	var statuses []v1alpha1.UserStatus
	for _, user := range users {
		name := string(user.Name)
		why, _ := c.accountState(name)
		statuses = append(statuses, v1alpha1.UserStatus{Name: name, Secret: c.connectionSecret(name), Ready: why == "", Message: why})
	}
	return statuses
}
