package job

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"

	"github.com/functionopensearch/function-opensearch/internal/job/setup"
)

const (
	securityAPI = "/_plugins/_security/api/"
	configPath  = "/.opendistro_security/_doc/config"
)

// security edits the plugin's configuration entry by entry. Uploading its files would drop what admins have added.
type security struct {
	admin  *client
	server Server
}

// patch is a JSON Patch of one of the plugin's lists.
type patch []operation

type operation struct {
	Op    string `json:"op"`
	Path  string `json:"path"`
	Value any    `json:"value,omitzero"`
}

func (s security) send(ctx context.Context, list string, changes patch) error {
	if len(changes) == 0 {
		return nil
	}
	return s.write(ctx, http.MethodPatch, securityAPI+list, changes)
}

// write waits until every node has read the change.
func (s security) write(ctx context.Context, method, path string, body any) error {
	ctx, cancel := context.WithTimeout(ctx, 3*quickly)
	defer cancel()
	return s.admin.await(ctx, method, path, body, nil)
}

// reload makes each node read the configuration again. One that was starting may have missed a change.
func reload(ctx context.Context, admin *client) error {
	return admin.call(ctx, http.MethodDelete, securityAPI+"cache", nil, nil)
}

// apply closes the stock configuration's holes before there is a user to find them. It says why it has left any user out.
func (s security) apply(ctx context.Context, users []setup.User, passwords map[string]string) (refused map[string]string, err error) {
	var existing map[string]internalUser
	if err := s.admin.get(ctx, securityAPI+"internalusers", &existing); err != nil {
		return nil, err
	}
	if err := s.unmap(ctx, users, existing); err != nil {
		return nil, err
	}
	if err := s.filterForbidden(ctx); err != nil {
		return nil, err
	}
	if refused, err = s.putUsers(ctx, users, passwords, existing); err != nil {
		return nil, err
	}
	return refused, reload(ctx, s.admin)
}

// earlierRole matches what an OpensearchRole added to its user's name.
var earlierRole = regexp.MustCompile(`\.[0-9a-f]{16}$`)

// unmap takes our users out of the stock role own_index, with which anyone can write, and out of
// the roles that the operator left on retained volumes. The users that admins have made keep own_index.
func (s security) unmap(ctx context.Context, users []setup.User, existing map[string]internalUser) error {
	var mappings map[string]struct{ Users []string }
	if err := s.admin.get(ctx, securityAPI+"rolesmapping", &mappings); err != nil {
		return err
	}
	ours := func(name string) bool {
		return slices.ContainsFunc(users, func(user setup.User) bool { return user.Name == name && mayWrite(user, existing) })
	}
	var changes patch
	for _, role := range slices.Sorted(maps.Keys(mappings)) {
		before := mappings[role].Users
		after := append([]string{}, before...)
		switch holder := earlierRole.ReplaceAllString(role, ""); {
		case role == "own_index" && slices.Contains(before, "*"):
			after = slices.DeleteFunc(slices.AppendSeq(after, maps.Keys(existing)), func(name string) bool { return name == "*" || ours(name) || existing[name].Reserved })
			slices.Sort(after)
		case role == "own_index":
			after = slices.DeleteFunc(after, ours)
		// While the user is still the operator's, that role is its only one.
		case ours(holder) && existing[holder].Attributes.Resource == "":
			after = slices.DeleteFunc(after, func(name string) bool { return name == holder })
		}
		if !slices.Equal(before, after) {
			changes = append(changes, operation{"replace", "/" + role + "/users", slices.Compact(after)})
		}
	}
	return s.send(ctx, "rolesmapping", changes)
}

// filterForbidden makes a search of all indices mean those that its user may read. The REST API
// refuses to change this part, so it is written to the plugin's index, as securityadmin.sh does.
func (s security) filterForbidden(ctx context.Context) error {
	const setting = "do_not_fail_on_forbidden"
	type document struct {
		Config []byte `json:"config"`
	}
	var stored struct {
		Sequence int64    `json:"_seq_no"`
		Term     int64    `json:"_primary_term"`
		Source   document `json:"_source"`
	}
	if err := s.admin.get(ctx, configPath, &stored); err != nil {
		return err
	}
	// The settings stay loose, so that those we do not know go back as they came.
	var whole struct {
		Meta   json.RawMessage `json:"_meta"`
		Config struct {
			Dynamic map[string]json.RawMessage `json:"dynamic"`
		} `json:"config"`
	}
	if json.Unmarshal(stored.Source.Config, &whole) != nil || whole.Config.Dynamic == nil {
		return refusal{http.MethodGet + " " + configPath, http.StatusOK, "it is not a configuration of the security plugin"}
	}
	if string(whole.Config.Dynamic[setting]) == "true" {
		return nil
	}
	whole.Config.Dynamic[setting] = json.RawMessage("true")
	text, err := json.Marshal(whole)
	if err != nil {
		return err
	}
	return s.write(ctx, http.MethodPut, fmt.Sprintf("%s?refresh=true&if_seq_no=%d&if_primary_term=%d", configPath, stored.Sequence, stored.Term), document{text})
}
