package job

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/functionopensearch/function-opensearch/internal/job/setup"
)

// A mapping cannot tell a token from a password: the subject counts as a user, and each group as a backend
// role. So while tokens are taken, each entry that is meant for an internal user is disarmed, and that user
// gets the role in itself. Entries are regular expressions, whose start says which kind of ours they are.
const (
	// disarmedStart can never match.
	disarmedStart = `/(?!)\Q`
	// addedStart matches the rest as it is, even with wildcards in it.
	addedStart = `/(?:)\Q`
	entryEnd   = `\E/`

	groupRolePrefix = "function_group_"
)

// stockBackendRoles are mapped by the plugin's own files.
var stockBackendRoles = []string{"admin", "kibanauser", "logstash", "readall", "snapshotrestore"}

func disarmed(entry string) string { return disarmedStart + entry + entryEnd }

// armed returns an entry as it was.
func armed(entry string) string {
	if rest, found := strings.CutPrefix(entry, disarmedStart); found {
		return strings.TrimSuffix(rest, entryEnd)
	}
	return entry
}

// original returns a list of entries as its admins wrote it.
func original(entries []string) []string {
	theirs := []string{}
	for _, entry := range entries {
		if !strings.HasPrefix(entry, addedStart) {
			theirs = append(theirs, armed(entry))
		}
	}
	return theirs
}

// tokens says how mappings are to stand to them.
type tokens struct {
	taken  bool
	groups []setup.Group
	// noNewGroups is set while the provider is not the one that the groups are of.
	noNewGroups bool
}

// remapping is the next state of the mappings.
type remapping struct {
	users map[string]internalUser
	next  map[string]mapping
	// lent has the roles that each user gets in itself.
	lent map[string][]string
}

func (s security) remap(ctx context.Context, t tokens) error {
	users, err := s.users(ctx)
	if err != nil {
		return err
	}
	before, err := s.mappings(ctx)
	if err != nil {
		return err
	}
	var roles map[string]struct{}
	if err := s.admin.get(ctx, securityAPI+"roles", &roles); err != nil {
		return err
	}
	r := remapping{users, map[string]mapping{}, map[string][]string{}}
	for _, name := range slices.Sorted(maps.Keys(before)) {
		m := mapping{original(before[name].Users), original(before[name].BackendRoles), original(before[name].AllOf)}
		if _, exists := roles[name]; t.taken && exists {
			m = r.disarm(name, m, before[name])
		}
		r.next[name] = m
	}
	groupRoles := r.addGroups(t, before)
	lending, mapped := r.lending(), r.changes(before)

	// No user is without a role in between, and no token has one too many.
	if t.taken {
		return s.sendAll(ctx, []sending{{"roles", groupRoles}, {"internalusers", lending}, {"rolesmapping", mapped}, {"roles", r.staleRoles(roles)}})
	}
	if len(mapped) > 0 {
		if err := reload(ctx, s.admin); err != nil {
			return err
		}
	}
	return s.sendAll(ctx, []sending{{"rolesmapping", mapped}, {"internalusers", lending}, {"roles", r.staleRoles(roles)}})
}

type sending struct {
	list    string
	changes patch
}

func (s security) sendAll(ctx context.Context, all []sending) error {
	for _, next := range all {
		if err := s.send(ctx, next.list, next.changes); err != nil {
			return err
		}
	}
	return nil
}

// matcher reads an entry as the plugin does. It matches nothing for an expression that only Java can read.
func matcher(entry string) func(string) bool {
	if len(entry) < 3 || !strings.HasPrefix(entry, "/") || !strings.HasSuffix(entry, "/") {
		return wildcard(entry).MatchString
	}
	expression, err := regexp.Compile("^(?:" + entry[1:len(entry)-1] + ")$")
	if err != nil || strings.Contains(entry, `\E`) {
		return func(string) bool { return false }
	}
	return expression.MatchString
}

// holders lists the internal users that have all of some entries, by name or else as backend roles.
func (r remapping) holders(byName bool, entries ...string) []string {
	names := slices.Sorted(maps.Keys(r.users))
	for _, entry := range entries {
		matches := matcher(entry)
		names = slices.DeleteFunc(names, func(name string) bool {
			return byName && !matches(name) || !byName && !slices.ContainsFunc(r.users[name].BackendRoles, matches)
		})
	}
	return names
}

// disarm leaves an entry that no internal user matches, which an admin can only have meant for tokens.
// One that was disarmed stays so, since the operator's uploads drop users for a while.
func (r remapping) disarm(role string, m, was mapping) mapping {
	var pinned []string
	visit := func(entries, earlier, holders []string) {
		if len(holders) == 0 && !slices.Contains(earlier, disarmed(entries[0])) {
			return
		}
		for _, name := range holders {
			if r.isOperators(name) {
				pinned = append(pinned, addedStart+name+entryEnd)
			} else {
				r.lent[name] = append(r.lent[name], role)
			}
		}
		for i, entry := range entries {
			entries[i] = disarmed(entry)
		}
	}
	for i, entry := range m.Users {
		// The operator must find its entry to take it away.
		if !r.isOperators(entry) {
			visit(m.Users[i:i+1], was.Users, r.holders(true, entry))
		}
	}
	stock := slices.Clone(was.BackendRoles)
	for _, entry := range stockBackendRoles {
		stock = append(stock, disarmed(entry))
	}
	for i, entry := range m.BackendRoles {
		visit(m.BackendRoles[i:i+1], stock, r.holders(false, entry))
	}
	if len(m.AllOf) > 0 {
		visit(m.AllOf, was.AllOf, r.holders(false, m.AllOf...))
	}
	for _, entry := range was.Users {
		if name, added := strings.CutPrefix(entry, addedStart); added && r.users[strings.TrimSuffix(name, entryEnd)].Attributes == nil {
			pinned = append(pinned, entry)
		}
	}
	m.Users = append(m.Users, slices.Compact(slices.Sorted(slices.Values(pinned)))...)
	return m
}

// isOperators finds the user of an OpensearchUser. The operator would take a lent role away from it again, so it is mapped by name.
func (r remapping) isOperators(name string) bool {
	return r.users[name].Attributes[resourceAttribute] != ""
}

// addGroups returns the roles that they need.
func (r remapping) addGroups(t tokens, before map[string]mapping) (roles patch) {
	for _, group := range t.groups {
		name, entry := "all_access", addedStart+group.Name+entryEnd
		if group.Role != nil {
			name = fmt.Sprintf("%s%.6x", groupRolePrefix, sha256.Sum256([]byte(group.Name)))
		}
		if !t.taken || t.noNewGroups && !slices.Contains(before[name].BackendRoles, entry) {
			continue
		}
		m := r.next[name]
		if r.next[name] = (mapping{append([]string{}, m.Users...), append(m.BackendRoles, entry), append([]string{}, m.AllOf...)}); group.Role != nil {
			roles = append(roles, operation{"add", pointer(name), role{*group.Role, true}})
		}
	}
	return roles
}

func (r remapping) stale(role string) bool {
	return strings.HasPrefix(role, groupRolePrefix) && len(r.next[role].BackendRoles) == 0
}

func (r remapping) staleRoles(roles map[string]struct{}) (removals patch) {
	for _, name := range slices.Sorted(maps.Keys(roles)) {
		if r.stale(name) {
			removals = append(removals, operation{"remove", pointer(name), nil})
		}
	}
	return removals
}

func (r remapping) changes(before map[string]mapping) (changes patch) {
	for _, name := range slices.Sorted(maps.Keys(r.next)) {
		was, exists := before[name]
		switch next := r.next[name]; {
		case !exists:
			changes = append(changes, operation{"add", pointer(name), next})
		case r.stale(name):
			changes = append(changes, operation{"remove", pointer(name), nil})
		case !slices.Equal(was.Users, next.Users) || !slices.Equal(was.BackendRoles, next.BackendRoles) || !slices.Equal(was.AllOf, next.AllOf):
			changes = append(changes, operation{"add", pointer(name, "users"), next.Users}, operation{"add", pointer(name, "backend_roles"), next.BackendRoles},
				operation{"add", pointer(name, "and_backend_roles"), next.AllOf})
		}
	}
	return changes
}

// lending notes in each user what it was lent, so that just that is taken back.
func (r remapping) lending() (changes patch) {
	for _, name := range slices.Sorted(maps.Keys(r.users)) {
		user := r.users[name]
		earlier := strings.Split(user.Attributes[lentAttribute], ",")
		own := slices.DeleteFunc(append([]string{}, user.Roles...), func(role string) bool { return slices.Contains(earlier, role) })
		lent := slices.DeleteFunc(slices.Compact(r.lent[name]), func(role string) bool { return slices.Contains(own, role) })
		attributes := map[string]string{}
		maps.Copy(attributes, user.Attributes)
		if attributes[lentAttribute] = strings.Join(lent, ","); len(lent) == 0 {
			delete(attributes, lentAttribute)
		}
		if strings.Join(lent, ",") != user.Attributes[lentAttribute] || len(own)+len(lent) != len(user.Roles) {
			changes = append(changes, operation{"add", pointer(name, "opendistro_security_roles"), append(own, lent...)}, operation{"add", pointer(name, "attributes"), attributes})
		}
	}
	return changes
}
