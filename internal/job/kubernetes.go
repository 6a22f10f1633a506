package job

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
)

// Kubernetes is the API server, as the pod's ServiceAccount.
type Kubernetes struct {
	Namespace string `help:"Namespace of the cluster." required:""`

	// Config replaces the pod's own.
	Config *rest.Config `kong:"-"`
}

// rolePatience covers the time that a new Role takes to hold.
const rolePatience = 15 * time.Second

// send also succeeds on the statuses that say that the object has moved on.
func (k Kubernetes) send(ctx context.Context, method, path, contentType string, body []byte, moot ...int) error {
	return persist(ctx, rolePatience, func() error {
		if err := k.try(ctx, method, path, contentType, body); !slices.Contains(moot, statusOf(err)) {
			return err
		}
		return nil
	})
}

func (k Kubernetes) try(ctx context.Context, method, path, contentType string, body []byte) (err error) {
	config := k.Config
	if config == nil {
		if config, err = rest.InClusterConfig(); err != nil {
			return err
		}
	}
	api, err := rest.HTTPClientFor(config)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, quickly)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, method, config.Host+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	req.Header.Set("Content-Type", contentType)
	rsp, err := api.Do(req)
	if err != nil {
		return fmt.Errorf("cannot reach the API server: %w", rootOf(err))
	}
	defer func() { _ = rsp.Body.Close() }()
	if rsp.StatusCode < http.StatusMultipleChoices {
		return nil
	}
	var status metav1.Status
	_ = json.NewDecoder(rsp.Body).Decode(&status)
	return refusal{method + " " + path, rsp.StatusCode, status.Message}
}

// Replace deletes one object, and never its successor.
type Replace struct {
	Kubernetes `embed:""`

	Resource string `default:"pods" enum:"pods,deployments" help:"What it is."`
	Name     string `help:"Its name." required:""`
	UID      string `help:"Its UID." required:""`
}

// Do leaves it to the StatefulSet or the operator to create the next.
func (r *Replace) Do(ctx context.Context) error {
	body, err := json.Marshal(metav1.NewPreconditionDeleteOptions(r.UID))
	if err != nil {
		return err
	}
	api := map[string]string{"pods": "/api/v1", "deployments": "/apis/apps/v1"}[r.Resource]
	return r.send(ctx, http.MethodDelete, api+"/namespaces/"+r.Namespace+"/"+r.Resource+"/"+r.Name, "application/json", body, http.StatusNotFound, http.StatusConflict)
}

// Mark patches volumes.
type Mark struct {
	Kubernetes `embed:""`

	Volume   []string      `help:"Name of a PersistentVolumeClaim, which may be yet to come." required:""`
	Patch    string        `help:"A strategic merge patch." required:""`
	Patience time.Duration `default:"10m" help:"How long to wait for a volume."`
	Linger   time.Duration `default:"30s" help:"How long to stay afterwards, so that a patch which something undoes is not sent again at once."`
}

// Do is never the last word: the function looks at the volumes themselves.
func (m *Mark) Do(ctx context.Context) error {
	for start, left := time.Now(), slices.Clone(m.Volume); ; {
		var failure error
		left = slices.DeleteFunc(left, func(name string) bool {
			err := m.try(ctx, http.MethodPatch, "/api/v1/namespaces/"+m.Namespace+"/persistentvolumeclaims/"+name, "application/strategic-merge-patch+json", []byte(m.Patch))
			if err != nil && statusOf(err) != http.StatusNotFound {
				failure = err
			}
			return err == nil
		})
		if failure != nil && time.Since(start) >= rolePatience {
			return failure
		}
		if len(left) == 0 || time.Since(start) >= m.Patience || !pause(ctx, 2*time.Second) {
			pause(ctx, m.Linger)
			return unfinished("")
		}
	}
}

// Correct patches the status of an OpenSearchCluster.
type Correct struct {
	Kubernetes `embed:""`

	Cluster string `help:"Name of the OpenSearchCluster." required:""`
	Patch   string `help:"A JSON patch, which tests what it changes." required:""`
}

// Do is never the last word: the operator may write an older status back, and the function then sees that.
func (c *Correct) Do(ctx context.Context) error {
	path := "/apis/opensearch.org/v1/namespaces/" + c.Namespace + "/opensearchclusters/" + c.Cluster + "/status"
	if err := c.send(ctx, http.MethodPatch, path, "application/json-patch+json", []byte(c.Patch), http.StatusUnprocessableEntity); err != nil {
		return err
	}
	return unfinished("")
}
