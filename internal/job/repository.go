package job

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"time"
)

const (
	snapshotSucceeded = "SUCCESS"
	snapshotPartial   = "PARTIAL"
	snapshotRunning   = "IN_PROGRESS"
)

// Store is a connection to a snapshot repository.
type Store struct {
	Connection `embed:""`

	Repository string `help:"Name of the repository." required:""`
}

// reach waits, since the operator registers the repository and the user some time after the nodes start.
func (s Store) reach(ctx context.Context) (*client, error) {
	c, err := s.open()
	if err != nil {
		return nil, err
	}
	if err := persist(ctx, s.Patience, func() error { return c.get(ctx, "/_snapshot/"+s.Repository, nil) }); err != nil {
		c.close()
		return nil, fmt.Errorf("cannot use repository %s as %s (the operator's log says why one is not registered): %w", s.Repository, s.Username, err)
	}
	return c, nil
}

func (s Store) path(snapshot string) string {
	return "/_snapshot/" + s.Repository + "/" + url.PathEscape(snapshot)
}

type listedSnapshot struct {
	ID     string `json:"id"`
	Status string `json:"status"`
	Start  int64  `json:"start_epoch,string"`
	End    int64  `json:"end_epoch,string"`
}

func (s listedSnapshot) ended() time.Time { return time.Unix(max(s.Start, s.End), 0).UTC() }

// list has the newest first.
func (s Store) list(ctx context.Context, c *client) (snapshots []listedSnapshot, err error) {
	err = c.await(ctx, http.MethodGet, "/_cat/snapshots/"+s.Repository+"?format=json&h=id,status,start_epoch,end_epoch&s=start_epoch:desc,id:desc", nil, &snapshots)
	return snapshots, err
}

func (s Store) contentsOf(ctx context.Context, c *client, snapshot string) (contents, error) {
	var answer struct{ Snapshots [1]contents }
	err := c.await(ctx, http.MethodGet, s.path(snapshot)+"?filter_path=snapshots.indices,snapshots.data_streams,snapshots.metadata.schedule", nil, &answer)
	return answer.Snapshots[0], err
}
