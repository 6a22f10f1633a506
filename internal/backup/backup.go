// Package backup holds the scripts that take and restore snapshots. They run in
// the OpenSearch image, so they use only bash, curl and coreutils.
//
// Kubernetes rewrites "$$" and "$(NAME)" in a command, so no script has either.
package backup

import _ "embed"

var (
	//go:embed common.sh
	common string
	//go:embed snapshot.sh
	snapshot string
	//go:embed restore.sh
	restore string
)

// The scripts, each whole. common.sh lists the variables that they share.
var (
	// SnapshotScript also reads KEEP.
	SnapshotScript = common + snapshot
	// RestoreScript also reads SNAPSHOT and INDICES.
	RestoreScript = common + restore
)
