package cluster

import (
	"cmp"
	"encoding/base32"
	"fmt"
	"io"
	"regexp"
	"slices"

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

// activeAccounts leaves out the restore's, once that is done.
func (c *composer) activeAccounts() []account {
	return slices.DeleteFunc(c.accountList(), func(a account) bool { return a.name == restoreUser && !c.restoring() })
}

func (c *composer) accounts() []compose.Item {
	var items []compose.Item
	for _, a := range c.activeAccounts() {
		items = append(items, c.accountItems(a)...)
	}
	return items
}

func (c *composer) accountItems(a account) []compose.Item {
	cluster, username, role := upstream.Named{Name: c.name}, c.child(a.name), c.roleName(a.name)
	secret := c.connection(prefixConnection+a.name, c.connectionSecret(a.name), username, c.passwordOf(a))
	secret.Field = a.path
	items := []compose.Item{secret}
	for _, item := range []compose.Item{
		{
			Key: prefixUser + a.name, Ref: c.ref(upstream.UserKind, a.name), Annotations: map[string]string{uploadAnnotation: c.uploadBefore(a.name)},
			Spec: upstream.UserSpec{Cluster: cluster, PasswordFrom: upstream.SecretKey{Name: secret.Ref.Name, Key: passwordKey}},
		},
		{Key: prefixRole + a.name, Ref: upstream.RoleKind.Named(c.namespace, role), Spec: a.role(cluster)},
		{Key: prefixBinding + a.name, Ref: c.ref(upstream.RoleBindingKind, a.name), Spec: upstream.RoleBindingSpec{Cluster: cluster, Roles: []string{role}, Users: []string{username}}},
	} {
		observed := c.Observed[item.Key]
		// One that came too early would fail, and the operator would back off for minutes.
		early := observed == nil && (!c.past.takesLogins() || c.Observed[secret.Key] == nil)
		item.Deferred = (early || item.Ref.Kind == upstream.RoleBindingKind && !c.roleExists(a.name)) && c.Live()
		renamed := observed != nil && observed.Metadata.Name != item.Ref.Name
		// A user that is made again comes back at once, and its status then says so.
		again := item.Ref.Kind == upstream.UserKind && c.dropped(a.name) && c.past.takesLogins()
		if item.Field = a.path; !renamed && !again && !c.pinnedToEarlierCluster(item.Key) {
			items = append(items, c.afterCluster(item))
		}
	}
	return items
}

// uploadBefore returns the security Job that a user was written after.
func (c *composer) uploadBefore(name string) string {
	if user := c.Observed[prefixUser+name]; user != nil && user.Metadata.Annotations[uploadAnnotation] != "" {
		return user.Metadata.Annotations[uploadAnnotation]
	}
	return cmp.Or(c.past.upload, noMark)
}

// dropped reports whether a later security Job has taken a user out of OpenSearch.
func (c *composer) dropped(name string) bool {
	upload := c.past.upload
	return upload != "" && c.uploadBefore(name) != upload
}

// roleExists matters because OpenSearch takes no mapping before its role.
func (c *composer) roleExists(account string) bool {
	role, state := c.Observed[prefixRole+account], c.accessStatus(prefixRole+account).State
	return role != nil && role.Metadata.Name == c.roleName(account) && (state == "CREATED" || state == "IGNORED")
}

var roleSuffix = regexp.MustCompile(`^[0-9a-f]{16}$`)

func (c *composer) roleName(account string) string {
	if suffix := c.past.record.RoleSuffixes[account]; roleSuffix.MatchString(suffix) {
		return c.child(account) + "." + suffix
	}
	return c.child(account)
}

// roleSuffixes gives a new name to each role that OpenSearch already had, as it
// may on retained volumes: the operator never updates such a role. The binding
// must exist first, since only then does the operator take the user out of the old one.
func (c *composer) roleSuffixes() map[string]string {
	suffixes := map[string]string{}
	for _, a := range c.accountList() {
		suffix := c.past.record.RoleSuffixes[a.name]
		if c.past.cluster != nil && c.accessStatus(prefixRole+a.name).State == "IGNORED" && c.accessStatus(prefixBinding+a.name).State == "CREATED" {
			suffix = digest(c.past.cluster.Metadata.UID)
		}
		if roleSuffix.MatchString(suffix) {
			suffixes[a.name] = suffix
		}
	}
	return suffixes
}

func (c *composer) accessStatus(key string) upstream.AccessStatus {
	return compose.As[upstream.Access](c.Observed[key]).Status
}

// pinnedToEarlierCluster finds an object that the operator will never apply
// again. Dropping it makes Crossplane delete it, and it is then created anew.
func (c *composer) pinnedToEarlierCluster(key string) bool {
	pinned := c.accessStatus(key).ManagedCluster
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
	const waiting = "waiting for the operator to create it"
	if c.dropped(name) {
		return waiting, false
	}
	bound := slices.Contains(c.accessStatus(prefixBinding+name).ProvisionedRoles, c.roleName(name))
	for _, part := range []struct {
		prefix string
		// written means that the operator has put it in OpenSearch before.
		written bool
	}{
		// A user's status keeps no such fact, but ours does.
		{prefixUser, c.previous.Reason != v1alpha1.ReasonConfiguring},
		{prefixRole, bound},
		{prefixBinding, bound},
	} {
		observed := c.Observed[part.prefix+name]
		switch status := c.accessStatus(part.prefix + name); {
		case observed == nil || observed.Terminating():
			why = waiting
		case status.State == "CREATED" && (bound || part.prefix != prefixBinding), status.Unchecked() && part.written:
		case status.State == "ERROR":
			return fmt.Sprintf("%s is in error: %s", observed.Ref(), compose.Quote(status.Reason)), true
		case status.State == "IGNORED":
			return fmt.Sprintf("OpenSearch already has a role called %s, so the operator ignores %s; if this lasts, delete both", observed.Metadata.Name, observed.Ref()), true
		default:
			why = waiting
		}
	}
	return why, false
}

// assessAccounts keeps a cluster from being Ready until each account can log in.
func (c *composer) assessAccounts() {
	for _, a := range c.activeAccounts() {
		switch why, failing := c.accountState(a.name); {
		case failing && c.past.serving():
			c.warn("User %s does not work: %s.", c.child(a.name), why)
			c.findings.Wait(v1alpha1.ReasonConfiguring, "User %s does not work: %s. If this lasts, read the operator's log.", c.child(a.name), why)
		case why != "" && a.name != restoreUser && c.Live():
			c.findings.Wait(v1alpha1.ReasonConfiguring, "The operator is creating the users. If this lasts, read status.users and the operator's log.")
		}
	}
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
