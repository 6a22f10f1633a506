package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
)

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
