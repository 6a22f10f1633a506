package job

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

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

// pointer is the path of an entry, or of its field.
func pointer(parts ...string) (path string) {
	for _, part := range parts {
		path += "/" + strings.NewReplacer("~", "~0", "/", "~1").Replace(part)
	}
	return path
}

func (s security) users(ctx context.Context) (users map[string]internalUser, err error) {
	err = s.admin.get(ctx, securityAPI+"internalusers", &users)
	return users, err
}

// mapping gives a role to whoever matches one of its entries.
type mapping struct {
	Users        []string `json:"users"`
	BackendRoles []string `json:"backend_roles"`
	// AllOf is one entry, which a login matches with all these backend roles.
	AllOf []string `json:"and_backend_roles"`
}

func (s security) mappings(ctx context.Context) (mappings map[string]mapping, err error) {
	err = s.admin.get(ctx, securityAPI+"rolesmapping", &mappings)
	return mappings, err
}

// closeHoles also makes a search of all indices mean those that its user may read. With
// tenants, whoever can log in can write to one of its own, whatever its roles.
func (s security) closeHoles(ctx context.Context, users []setup.User, existing map[string]internalUser, tenants bool) error {
	if err := s.unmap(ctx, users, existing); err != nil {
		return err
	}
	stored, err := s.config(ctx)
	if err != nil {
		return err
	}
	dashboards := map[string]any{}
	_ = json.Unmarshal(stored.Config.Dynamic["kibana"], &dashboards)
	dashboards["multitenancy_enabled"] = tenants
	return s.set(ctx, stored, map[string]any{"do_not_fail_on_forbidden": true, "kibana": dashboards})
}

// earlierRole matches what an OpensearchRole added to its user's name.
var earlierRole = regexp.MustCompile(`\.[0-9a-f]{16}$`)

// unmap takes our users out of the stock role own_index, with which anyone can write, and out of
// the roles that the operator left on retained volumes. The users that admins have made keep own_index.
func (s security) unmap(ctx context.Context, users []setup.User, existing map[string]internalUser) error {
	mappings, err := s.mappings(ctx)
	if err != nil {
		return err
	}
	ours := func(name string) bool {
		return slices.ContainsFunc(users, func(user setup.User) bool { return user.Name == armed(name) && mayWrite(user, existing) })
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
		case ours(holder) && existing[holder].Attributes[resourceAttribute] == "":
			after = slices.DeleteFunc(after, func(name string) bool { return name == holder })
		}
		if !slices.Equal(before, after) {
			changes = append(changes, operation{"replace", pointer(role, "users"), slices.Compact(after)})
		}
	}
	return s.send(ctx, "rolesmapping", changes)
}

// config is the plugin's config.yml. The REST API refuses to change it, so it is written to the
// plugin's index, as securityadmin.sh does.
type config struct {
	Meta   json.RawMessage `json:"_meta"`
	Config struct {
		// Dynamic stays loose, so that what we do not know goes back as it came.
		Dynamic map[string]json.RawMessage `json:"dynamic"`
	} `json:"config"`

	sequence, term int64
}

type configDocument struct {
	Config []byte `json:"config"`
}

func (s security) config(ctx context.Context) (whole config, err error) {
	var stored struct {
		Sequence int64          `json:"_seq_no"`
		Term     int64          `json:"_primary_term"`
		Source   configDocument `json:"_source"`
	}
	if err := s.admin.get(ctx, configPath, &stored); err != nil {
		return whole, err
	}
	if json.Unmarshal(stored.Source.Config, &whole) != nil || whole.Config.Dynamic == nil {
		return whole, refusal{http.MethodGet + " " + configPath, http.StatusOK, "it is not a configuration of the security plugin"}
	}
	whole.sequence, whole.term = stored.Sequence, stored.Term
	return whole, nil
}

// set takes effect at the next reload.
func (s security) set(ctx context.Context, whole config, settings map[string]any) error {
	changed := false
	for name, value := range settings {
		text, err := json.Marshal(value)
		if err != nil {
			return err
		}
		whole.Config.Dynamic[name], changed = text, changed || !bytes.Equal(text, whole.Config.Dynamic[name])
	}
	text, err := json.Marshal(whole)
	if err != nil || !changed {
		return err
	}
	return s.write(ctx, http.MethodPut, fmt.Sprintf("%s?refresh=true&if_seq_no=%d&if_primary_term=%d", configPath, whole.sequence, whole.term), configDocument{text})
}
