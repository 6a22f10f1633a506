package job

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/functionopensearch/function-opensearch/internal/job/report"
	"github.com/functionopensearch/function-opensearch/internal/job/setup"
)

// Configure runs with the admin certificate, since nothing else may change the plugin's own configuration.
type Configure struct {
	Server `embed:""`
	Admin  `embed:""`

	Logins    string                  `default:"/etc/logins" help:"Directory with a file for each user, which holds its password."`
	User      []given[setup.User]     `help:"A user to set up, as JSON. Earlier ones that are not given are removed." sep:"none"`
	Check     []string                `help:"Other users that must be able to log in."`
	Thorough  bool                    `help:"Every node is up: try each login on each, and put the templates that name files."`
	Tenants   bool                    `help:"Turn on Dashboards' tenants."`
	Provider  given[*setup.Provider]  `help:"The OpenID Connect provider, as JSON. Without it, tokens are refused."`
	Group     []given[setup.Group]    `help:"One of its groups, as JSON." sep:"none"`
	Template  []given[setup.Template] `help:"An index template, as JSON." sep:"none"`
	AuditLog  time.Duration           `help:"How long new indices of the audit log stay, unless a template says."`
	Awareness string                  `default:"none" enum:"none,zones,own" help:"What the spec spreads shards over."`
	Lone      bool                    `help:"There is one node, so replicas wait until there are more."`
	Restoring bool                    `help:"A restore follows, whose indices no policy may take by itself."`
}

// given is a flag whose value is JSON.
type given[T any] struct{ value T }

func (g *given[T]) UnmarshalText(text []byte) error { return json.Unmarshal(text, &g.value) }

func values[T any](flags []given[T]) (all []T) {
	for _, flag := range flags {
		all = append(all, flag.value)
	}
	return all
}

// outcome has the parts that were refused. The others go on without them.
type outcome struct {
	// users has a reason by name.
	users  map[string]string
	faults []string
	// written means that the users have been, and indexed that every template and policy has.
	written, indexed bool
}

func (o *outcome) fault(format string, args ...any) {
	o.faults = append(o.faults, fmt.Sprintf(format, args...))
}

// Do waits for a node that cannot be reached, and fails for what OpenSearch refuses.
func (f *Configure) Do(ctx context.Context) error {
	users := values(f.User)
	passwords, err := f.passwords(users)
	if err != nil {
		return err
	}
	admin, err := f.connectTo(f.Server)
	if err != nil {
		return err
	}
	defer admin.close()

	var done outcome
	err = persist(ctx, f.Patience, func() error {
		done.faults = nil
		return f.apply(ctx, admin, users, passwords, &done)
	})
	if statusOf(err) == http.StatusUnauthorized {
		return fmt.Errorf("the nodes do not take the admin certificate: %w", err)
	}
	if maps.DeleteFunc(passwords, func(name, _ string) bool { return done.users[name] != "" }); err == nil && f.Thorough {
		err = f.checkNodes(ctx, admin, passwords)
	}
	return done.ending(users, err)
}

// apply closes the stock configuration's holes, and puts the templates, before there is a user to write.
func (f *Configure) apply(ctx context.Context, admin *client, users []setup.User, passwords map[string]string, done *outcome) error {
	s, templates := security{admin, f.Server}, values(f.Template)
	existing, err := s.users(ctx)
	if err != nil {
		return err
	}
	if err := s.closeHoles(ctx, users, existing, f.Tenants); err != nil {
		return err
	}
	unchanged, err := putTemplates(ctx, admin, templates, f.Thorough, done)
	if err != nil {
		return err
	}
	refused, err := s.putUsers(ctx, users, passwords, existing)
	if err != nil {
		return err
	}
	done.users, done.written = refused, true
	if err := s.signIn(ctx, f.Provider.value, values(f.Group), filepath.Join(f.Logins, setup.ProviderCA), done); err != nil {
		return err
	}
	if err := reload(ctx, admin); err != nil {
		return err
	}
	err = retention{admin, templates, unchanged, f.AuditLog, f.Restoring}.apply(ctx, done)
	if done.indexed = err == nil && len(unchanged) == 0; err != nil {
		return err
	}
	return f.placeReplicas(ctx, admin)
}

func (o *outcome) ending(users []setup.User, err error) ending {
	result, reasons := ending{Outcome: report.Done, Written: o.written, Indexed: o.indexed}, []string{}
	for i, user := range users {
		if why := o.users[user.Name]; why != "" {
			result.Refused, reasons = append(result.Refused, i), append(reasons, "user "+user.Name+" "+why)
		}
	}
	if reasons = append(reasons, o.faults...); len(reasons) > 0 || statusOf(err) != 0 {
		result.Outcome = report.Failed
	} else if err != nil {
		result.Outcome = report.Waiting
	}
	if err != nil {
		reasons = append(reasons, err.Error())
	}
	result.Message = strings.Join(reasons, "; ")
	return result
}

func (f *Configure) passwords(users []setup.User) (map[string]string, error) {
	passwords, names := map[string]string{}, slices.Clone(f.Check)
	for _, user := range users {
		names = append(names, user.Name)
	}
	for _, name := range names {
		password, err := os.ReadFile(filepath.Join(f.Logins, name)) //nolint:gosec // The function names the files.
		if err != nil {
			return nil, fmt.Errorf("cannot read the password of %s: %w", name, err)
		}
		passwords[name] = string(password)
	}
	return passwords, nil
}
