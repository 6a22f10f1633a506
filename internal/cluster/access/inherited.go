package access

import (
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
)

// inheritedPrefixes go before an account's name, in the keys of the OpensearchUser, OpensearchRole
// and OpensearchUserRoleBinding that commit d7a7581 composed for it.
var inheritedPrefixes = []string{"user-", "role-", "binding-"}

// inherited keeps those until Configure has written the user. The operator
// then no longer takes that user for its own, and deletes only its role.
func inherited(want *model.Cluster, base *model.Baseline, account string) (items []compose.Item) {
	for _, prefix := range inheritedPrefixes {
		if o := base.Composed[prefix+account]; o != nil && base.Journal.Logins[want.Child(account)] == "" {
			items = append(items, compose.Item{Key: prefix + account, Ref: o.Ref(), Deferred: true})
		}
	}
	return items
}

func isInherited(base *model.Baseline, account string) bool {
	return base.Composed[inheritedPrefixes[0]+account] != nil
}
