package cluster

import (
	"cmp"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// The function's own accounts.
const (
	monitorUser  = "monitor"
	snapshotUser = "snapshot"
	restoreUser  = "restore"
)

var reservedUsers = []string{adminUsername, dashboardsUsername, monitorUser, snapshotUser, restoreUser}

// rights are actions and action groups of the security plugin.
type rights struct{ cluster, index []string }

// Clients ask for / first, and bulk and scroll calls need a right on the
// cluster as well as on the index.
const (
	mainAction  = "cluster:monitor/main"
	clearScroll = "indices:data/read/scroll/clear"
)

var (
	accessRights = map[v1alpha1.Access]rights{
		v1alpha1.AccessRead: {
			[]string{mainAction, "cluster_composite_ops_ro", clearScroll},
			[]string{"read", "indices:admin/get", "indices:admin/mappings/get"},
		},
		v1alpha1.AccessWrite: {
			[]string{mainAction, "cluster_composite_ops_ro", clearScroll, "indices:data/write/bulk"},
			[]string{"crud", "create_index", "indices:admin/get", "indices:admin/mappings/get", "indices:admin/refresh*"},
		},
		v1alpha1.AccessManage: {
			[]string{mainAction, "cluster_composite_ops", clearScroll},
			[]string{"indices_all"},
		},
	}
	monitorRights  = rights{[]string{"cluster_monitor"}, []string{"indices:monitor/stats"}}
	snapshotRights = rights{cluster: []string{
		mainAction, "cluster:admin/repository/get", "cluster:admin/snapshot/create", "cluster:admin/snapshot/delete", "cluster:admin/snapshot/get",
	}}
	// The security plugin demands both rights to write of whoever restores.
	restoreRights = rights{
		[]string{"cluster:admin/repository/get", "cluster:admin/snapshot/get", "cluster:admin/snapshot/restore", "cluster:monitor/state"},
		[]string{"indices:admin/create", "indices:data/write/index", "indices:monitor/recovery"},
	}
)

// account is a user of OpenSearch, with a role of the same name.
type account struct {
	name string
	// path is the field that asks for it.
	path     string
	rights   rights
	indices  []string
	password v1alpha1.PasswordRef
	// internal marks one of the function's own.
	internal bool
}

func (m *model) accountList() []account {
	var accounts []account
	for i, user := range m.spec.Users {
		accounts = append(accounts, account{
			name: string(user.Name), path: indexed("spec.users", i) + ".name", password: user.PasswordSecret,
			rights: accessRights[cmp.Or(user.Access, v1alpha1.AccessRead)], indices: compose.Strings(user.Indices),
		})
	}
	own := func(wanted bool, name, path string, rights rights) {
		if wanted {
			accounts = append(accounts, account{name: name, path: path, rights: rights, indices: []string{"*"}, internal: true})
		}
	}
	own(m.monitored(), monitorUser, "spec.monitoring", monitorRights)
	own(m.hasSchedule(), snapshotUser, "spec.snapshots.schedule", snapshotRights)
	own(m.spec.Restore != nil, restoreUser, "spec.restore", restoreRights)
	return accounts
}

func (a account) role(cluster upstream.Named) upstream.RoleSpec {
	role := upstream.RoleSpec{Cluster: cluster, ClusterPermissions: a.rights.cluster}
	if len(a.rights.index) > 0 {
		role.IndexPermissions = []upstream.IndexPermission{{IndexPatterns: a.indices, AllowedActions: a.rights.index}}
	}
	return role
}
