package cluster

import (
	"fmt"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/namespace"
	"github.com/functionopensearch/function-opensearch/internal/compose"
)

func (c *composer) protection(on bool) []compose.Item {
	if !on {
		return nil
	}
	holder := c.XR.Ref()
	if c.Claim != nil {
		holder = *c.Claim
	}
	reason := fmt.Sprintf("%s has deletionProtection; set it to false first", holder)
	if c.XR.Kind == v1alpha1.KindInstance {
		// An instance cannot compose a ClusterUsage, and a Usage of a Namespace needs
		// a user. The instance's own Usage serves, since the two go together.
		own := c.Observed.Protect(keyProtection, c.child(keyProtection), c.XR.Ref(), reason)
		namespace := c.Observed.Use(keyNamespaceProtection, c.child(keyNamespaceProtection), c.namespaceRef(), own.Ref)
		namespace.After = keyProtection
		return []compose.Item{own, namespace}
	}
	items := []compose.Item{
		c.Observed.Protect(keyProtection, c.namespace+"."+c.child(keyProtection), c.XR.Ref(), reason),
		c.Observed.Protect(keyNamespaceProtection, c.namespace+"."+c.child(keyNamespaceProtection), c.namespaceRef(), reason),
	}
	// A deleted claim whose XR alone is protected would stay terminating for ever.
	if c.Claim != nil {
		items = append(items, c.Observed.Protect(keyClaimProtection, c.Claim.Name+"-"+keyClaimProtection, *c.Claim, reason))
	}
	return items
}

func (c *composer) pacedProtection() []compose.Item {
	items := c.protection(c.protected())
	for i, item := range items {
		items[i].Deferred = c.Observed[item.Key] == nil && c.unborn()
	}
	return items
}

// protectionDespiteRefusal lets deletionProtection be set either way while the
// rest of a spec is refused.
func (c *composer) protectionDespiteRefusal() map[string]*compose.Item {
	wanted := c.own.DeletionProtection
	if wanted == nil || *wanted && (!c.identified() || c.Observed[keyCluster] == nil) {
		return nil
	}
	despite := map[string]*compose.Item{keyProtection: nil, keyNamespaceProtection: nil, keyClaimProtection: nil}
	for _, item := range c.protection(*wanted) {
		despite[item.Key] = &item
	}
	return despite
}
