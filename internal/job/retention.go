package job

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"time"

	"github.com/functionopensearch/function-opensearch/internal/job/setup"
)

const (
	ismAPI = "/_plugins/_ism/"
	// builtIn has an underscore, which no entry's name can.
	builtIn = "audit_log"
	// claimPriority leaves room for an admin's policies on both sides. The built-in one gives way to all.
	claimPriority = 100
)

// retention keeps the index-management plugin's policies, and each index on the right one.
type retention struct {
	c         *client
	templates []setup.Template
	// frozen names the entries whose policies stay as they are.
	frozen    []string
	auditLog  time.Duration
	restoring bool
}

// policy is named after its content. Editing one would reach no index that exists, and a name shows which have yet to change.
type policy struct {
	setup.Policy

	entry setup.Template
	id    string
}

var policyID = regexp.MustCompile(`^` + ownPrefix + `(.+)-[0-9a-f]{12}$`)

func policyOf(entry setup.Template, claims ...setup.Claim) policy {
	p := policy{Policy: entry.Policy(), entry: entry}
	p.Claims = claims
	text, _ := json.Marshal(p.Policy)
	p.id = fmt.Sprintf("%s%s-%.6x", ownPrefix, entry.Name, sha256.Sum256(text))
	return p
}

// mayChange is false for an admin's policy.
func (r retention) mayChange(id string) bool {
	name := policyID.FindStringSubmatch(id)
	return name != nil && !slices.Contains(r.frozen, name[1])
}

func (r retention) wanted() (policies []policy) {
	for _, t := range r.templates {
		if t.Retention != (setup.Retention{}) && !slices.Contains(r.frozen, t.Name) {
			policies = append(policies, policyOf(t, setup.Claim{Patterns: t.Patterns, Priority: claimPriority}))
		}
	}
	if patterns := []string{setup.AuditLog}; r.auditLog > 0 {
		policies = append(policies, policyOf(setup.Template{Name: builtIn, Retention: setup.Retention{DeleteAfter: r.auditLog}}, setup.Claim{Patterns: patterns}))
	}
	return policies
}

func (r retention) apply(ctx context.Context, done *outcome) error {
	type plugin struct{ Name string }
	var about struct {
		Nodes map[string]struct{ Plugins []plugin }
	}
	if err := r.c.get(ctx, "/_nodes/_local/plugins?filter_path=nodes.*.plugins.name", &about); err != nil {
		return err
	}
	wanted := r.wanted()
	for _, node := range about.Nodes {
		if slices.Contains(node.Plugins, plugin{"opensearch-index-management"}) {
			return r.keep(ctx, wanted, done)
		}
	}
	if len(wanted) > 0 && wanted[0].entry.Name != builtIn {
		done.fault("the retention of %s needs the plugin opensearch-index-management, which the image lacks", wanted[0].entry.Name)
	}
	return nil
}

// keep deletes before it puts, since two claims on one name are refused. An index has its own copy of its policy.
func (r retention) keep(ctx context.Context, wanted []policy, done *outcome) error {
	var existing struct {
		Policies []struct {
			ID string `json:"_id"`
		}
	}
	if err := r.c.get(ctx, ismAPI+"policies?size=10000&filter_path=policies._id", &existing); err != nil {
		return err
	}
	present := map[string]bool{}
	for _, found := range existing.Policies {
		// A policy takes by itself only indices that are newer than it, so one that is put anew leaves restored ones alone.
		present[found.ID] = !r.mayChange(found.ID) || !r.restoring && slices.ContainsFunc(wanted, func(p policy) bool { return p.id == found.ID })
		if !present[found.ID] {
			if err := r.c.call(ctx, http.MethodDelete, ismAPI+"policies/"+found.ID, nil, nil); err != nil {
				return err
			}
		}
	}
	var taken []policy
	for _, p := range wanted {
		switch err := r.put(ctx, p, present); {
		case err == nil:
			taken = append(taken, p)
		case invalid(err) == "":
			return err
		// The built-in one is refused where an admin's has the audit log.
		case p.entry.Name != builtIn:
			done.fault("OpenSearch refuses the retention of %s (%s)", p.entry.Name, invalid(err))
		}
	}
	return r.assign(ctx, taken, present, done)
}

func (r retention) put(ctx context.Context, p policy, present map[string]bool) error {
	if present[p.id] {
		return nil
	}
	body := struct {
		Policy setup.Policy `json:"policy"`
	}{p.Policy}
	ctx, cancel := context.WithTimeout(ctx, 3*quickly)
	defer cancel()
	err := r.c.await(ctx, http.MethodPut, ismAPI+"policies/"+p.id, body, nil)
	present[p.id] = err == nil
	return err
}
