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
func (k Kubernetes) send(ctx context.Context, method, path, contentType string, body []byte, moot ...int) (err error) {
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
	return persist(ctx, rolePatience, func() error {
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
		if rsp.StatusCode < http.StatusMultipleChoices || slices.Contains(moot, rsp.StatusCode) {
			return nil
		}
		var status metav1.Status
		_ = json.NewDecoder(rsp.Body).Decode(&status)
		return refusal{method + " " + path, rsp.StatusCode, status.Message}
	})
}

// Replace deletes one pod, and never its successor.
type Replace struct {
	Kubernetes `embed:""`

	Pod string `help:"Name of the pod." required:""`
	UID string `help:"Its UID." required:""`
}

// Do leaves it to the StatefulSet to create the next.
func (r *Replace) Do(ctx context.Context) error {
	body, err := json.Marshal(metav1.NewPreconditionDeleteOptions(r.UID))
	if err != nil {
		return err
	}
	return r.send(ctx, http.MethodDelete, "/api/v1/namespaces/"+r.Namespace+"/pods/"+r.Pod, "application/json", body, http.StatusNotFound, http.StatusConflict)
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
