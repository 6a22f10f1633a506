package job

import (
	"context"
	"maps"
	"net/http"
	"regexp"
	"slices"

	"golang.org/x/crypto/bcrypt"

	"github.com/functionopensearch/function-opensearch/internal/job/setup"
)

const (
	owner          = "function-opensearch"
	ownerAttribute = "managed-by"
	// resourceAttribute has the UID of the OpensearchUser that the operator made a user from.
	resourceAttribute = "k8s-uid"
	// lentAttribute lists the roles that a user has in place of mappings, while tokens are taken.
	lentAttribute = "lent-roles"
)

// internalUser has its role in itself. A mapping would also give it to a token whose subject has the user's name.
type internalUser struct {
	Password string `json:"password,omitempty"`
	Hash     string `json:"hash,omitempty"`
	// Reserved lets only the admin certificate change it, so not even the user itself can.
	Reserved     bool              `json:"reserved"`
	Roles        []string          `json:"opendistro_security_roles"`
	BackendRoles []string          `json:"backend_roles,omitempty"`
	Attributes   map[string]string `json:"attributes"`
}

type role struct {
	setup.Role

	Reserved bool `json:"reserved"`
}

func roleOf(user string) string { return "function_" + user }

// mayWrite is false for a name that someone else has taken.
func mayWrite(user setup.User, existing map[string]internalUser) bool {
	found, exists := existing[user.Name]
	return !exists || found.Attributes[ownerAttribute] == owner || user.Inherited && found.Attributes[resourceAttribute] != ""
}

func (s security) putUsers(ctx context.Context, users []setup.User, passwords map[string]string, existing map[string]internalUser) (refused map[string]string, err error) {
	var roles, removals patch
	for _, user := range users {
		roles = append(roles, operation{"add", "/" + roleOf(user.Name), role{user.Role, true}})
	}
	for _, name := range slices.Sorted(maps.Keys(existing)) {
		if existing[name].Attributes[ownerAttribute] == owner && !slices.ContainsFunc(users, func(user setup.User) bool { return user.Name == name }) {
			// Adding it first lets a run that was cut short remove it again.
			roles = append(roles, operation{"add", "/" + roleOf(name), role{}}, operation{"remove", "/" + roleOf(name), nil})
			removals = append(removals, operation{"remove", "/" + name, nil})
		}
	}
	if err := s.send(ctx, "roles", roles); err != nil {
		return nil, err
	}
	if err := s.send(ctx, "internalusers", removals); err != nil {
		return nil, err
	}
	refused = map[string]string{}
	for _, user := range users {
		if !mayWrite(user, existing) {
			refused[user.Name] = "exists already, and the function did not make it"
			continue
		}
		err := s.putUser(ctx, user.Name, passwords[user.Name], existing[user.Name])
		if why := invalid(err); why != "" {
			refused[user.Name] = "has a password that OpenSearch refuses (" + why + ")"
		} else if err != nil {
			return nil, err
		}
	}
	return refused, nil
}

// putUser leaves one that works, since each write makes every node forget its logins.
func (s security) putUser(ctx context.Context, name, password string, found internalUser) error {
	wanted := internalUser{Password: password, Reserved: true, Roles: []string{roleOf(name)}, Attributes: map[string]string{ownerAttribute: owner}}
	if found.Attributes[ownerAttribute] == owner && slices.Contains(found.Roles, roleOf(name)) && s.server.logIn(ctx, name, password) == nil {
		return nil
	}
	if generated.MatchString(password) {
		hash, err := bcrypt.GenerateFromPassword([]byte(password), bcrypt.MinCost)
		if err != nil {
			return err
		}
		wanted.Password, wanted.Hash = "", string(hash)
	}
	return s.write(ctx, http.MethodPut, securityAPI+"internalusers/"+name, wanted)
}

// generated matches the function's passwords. Their 160 random bits need no slow
// hash, which would cost each node a third of a second for each user.
var generated = regexp.MustCompile(`^[A-Z2-7]{32}$`)
