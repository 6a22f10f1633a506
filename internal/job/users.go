package job

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"regexp"
	"slices"

	"golang.org/x/crypto/bcrypt"

	"github.com/functionopensearch/function-opensearch/internal/job/setup"
)

const owner = "function-opensearch"

// internalUser has its role in itself. A mapping would also give it to a token whose subject has the user's name.
type internalUser struct {
	Password string `json:"password,omitempty"`
	Hash     string `json:"hash,omitempty"`
	// Reserved lets only the admin certificate change it, so not even the user itself can.
	Reserved   bool     `json:"reserved"`
	Roles      []string `json:"opendistro_security_roles"`
	Attributes struct {
		Owner string `json:"managed-by"`
		// Resource is the UID of the OpensearchUser that the operator made it from.
		Resource string `json:"k8s-uid,omitempty"`
	} `json:"attributes"`
}

func roleOf(user string) string { return "function_" + user }

// mayWrite is false for a name that someone else has taken.
func mayWrite(user setup.User, existing map[string]internalUser) bool {
	found, exists := existing[user.Name]
	return !exists || found.Attributes.Owner == owner || user.Inherited && found.Attributes.Resource != ""
}

func (s security) putUsers(ctx context.Context, users []setup.User, passwords map[string]string, existing map[string]internalUser) (refused map[string]string, err error) {
	type role struct {
		setup.Role

		Reserved bool `json:"reserved"`
	}
	var roles, removals patch
	for _, user := range users {
		roles = append(roles, operation{"add", "/" + roleOf(user.Name), role{user.Role, true}})
	}
	for _, name := range slices.Sorted(maps.Keys(existing)) {
		if existing[name].Attributes.Owner == owner && !slices.ContainsFunc(users, func(user setup.User) bool { return user.Name == name }) {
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
		if answer, _ := errors.AsType[refusal](err); answer.status == http.StatusBadRequest {
			refused[user.Name] = "has a password that OpenSearch refuses (" + answer.reason + ")"
		} else if err != nil {
			return nil, err
		}
	}
	return refused, nil
}

// putUser leaves one that works, since each write makes every node forget its logins.
func (s security) putUser(ctx context.Context, name, password string, found internalUser) error {
	wanted := internalUser{Password: password, Reserved: true, Roles: []string{roleOf(name)}}
	if wanted.Attributes.Owner = owner; found.Attributes == wanted.Attributes && slices.Equal(found.Roles, wanted.Roles) && s.server.logIn(ctx, name, password) == nil {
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
