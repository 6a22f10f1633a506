package job

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/functionopensearch/function-opensearch/internal/job/report"
	"github.com/functionopensearch/function-opensearch/internal/job/setup"
)

// Configure runs with the admin certificate, since nothing else may change the plugin's own configuration.
type Configure struct {
	Server `embed:""`

	Certificate string   `default:"/etc/admin" help:"Directory with the admin's tls.crt and tls.key."`
	Logins      string   `default:"/etc/logins" help:"Directory with a file for each user, which holds its password."`
	User        []string `help:"A user to set up, as JSON. Earlier ones that are not given are removed." sep:"none"`
	Check       []string `help:"Other users that must be able to log in."`
	EveryNode   bool     `help:"Try each login on each node."`
}

// Do waits for a node that cannot be reached, and fails for one that refuses a login.
func (f *Configure) Do(ctx context.Context) error {
	users, passwords, err := f.read()
	if err != nil {
		return err
	}
	certificate, err := tls.LoadX509KeyPair(filepath.Join(f.Certificate, "tls.crt"), filepath.Join(f.Certificate, "tls.key"))
	if err != nil {
		return fmt.Errorf("cannot use the admin certificate: %w", err)
	}
	admin, err := f.connect("", "", certificate)
	if err != nil {
		return err
	}
	defer admin.close()

	var refused map[string]string
	err = persist(ctx, f.Patience, func() (err error) {
		refused, err = security{admin, f.Server}.apply(ctx, users, passwords)
		return err
	})
	if statusOf(err) == http.StatusUnauthorized {
		return fmt.Errorf("the nodes do not take the admin certificate: %w", err)
	}
	if err != nil {
		return ending(resultOf(err))
	}
	maps.DeleteFunc(passwords, func(name, _ string) bool { return refused[name] != "" })
	if f.EveryNode {
		err = f.checkNodes(ctx, admin, passwords)
	}
	result := resultOf(err)
	for i, user := range slices.Backward(users) {
		if why := refused[user.Name]; why != "" {
			result.Outcome, result.Refused = report.Failed, append(result.Refused, i)
			result.Message = strings.TrimSuffix("user "+user.Name+" "+why+"; "+result.Message, "; ")
		}
	}
	result.Written = true
	return ending(result)
}

func resultOf(err error) report.Report {
	switch {
	case err == nil:
		return report.Report{Outcome: report.Done}
	case statusOf(err) == 0:
		return report.Report{Outcome: report.Waiting, Message: err.Error()}
	}
	return report.Report{Outcome: report.Failed, Message: err.Error()}
}

func (f *Configure) read() (users []setup.User, passwords map[string]string, err error) {
	users, passwords, names := make([]setup.User, len(f.User)), map[string]string{}, slices.Clone(f.Check)
	for i, text := range f.User {
		if err := json.Unmarshal([]byte(text), &users[i]); err != nil {
			return nil, nil, fmt.Errorf("cannot read --user: %w", err)
		}
		names = append(names, users[i].Name)
	}
	for _, name := range names {
		password, err := os.ReadFile(filepath.Join(f.Logins, name)) //nolint:gosec // The function names the files.
		if err != nil {
			return nil, nil, fmt.Errorf("cannot read the password of %s: %w", name, err)
		}
		passwords[name] = string(password)
	}
	return users, passwords, nil
}

func (f *Configure) checkNodes(ctx context.Context, admin *client, passwords map[string]string) error {
	var cluster struct {
		Nodes map[string]struct {
			Name string
			HTTP struct {
				Address string `json:"publish_address"`
			}
		}
		Asked struct{ Failed int } `json:"_nodes"`
	}
	if err := persist(ctx, f.Patience, func() error {
		cluster.Nodes = nil
		err := admin.get(ctx, "/_nodes/http?filter_path=_nodes.failed,nodes.*.name,nodes.*.http.publish_address", &cluster)
		if err == nil && cluster.Asked.Failed > 0 {
			return errors.New("a node does not answer")
		}
		return err
	}); err != nil {
		return err
	}

	var group sync.WaitGroup
	ids := slices.Sorted(maps.Keys(cluster.Nodes))
	faults := make([]error, len(ids))
	for i, id := range ids {
		node, server := cluster.Nodes[id], f.Server
		// An address may have its host's name in front.
		server.Address = node.HTTP.Address[strings.LastIndex(node.HTTP.Address, "/")+1:]
		group.Go(func() { faults[i] = checkNode(ctx, admin, node.Name, server, passwords) })
	}
	group.Wait()
	return cmp.Or(faults...)
}

func checkNode(ctx context.Context, admin *client, node string, server Server, passwords map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(passwords)) {
		if err := persist(ctx, server.Patience, func() error {
			err := server.logIn(ctx, name, passwords[name])
			if statusOf(err) != 0 {
				_ = reload(ctx, admin)
			}
			return err
		}); err != nil {
			return fmt.Errorf("user %s cannot log in on node %s: %w", name, node, err)
		}
	}
	return nil
}

// logIn needs no right, but demands a role.
func (s Server) logIn(ctx context.Context, name, password string) error {
	const path = "/_plugins/_security/authinfo"
	c, err := s.connect(name, password)
	if err != nil {
		return err
	}
	defer c.close()
	var user struct{ Roles []string }
	if err := c.get(ctx, path, &user); err != nil || len(user.Roles) > 0 {
		return err
	}
	return refusal{http.MethodGet + " " + path, http.StatusOK, "it has no role"}
}
