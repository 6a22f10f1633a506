// Package tunnel sends a request to a cluster through a port-forward, as a user of its connection Secrets.
package tunnel

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/manifest"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
	"github.com/functionopensearch/function-opensearch/internal/wire"
	"github.com/functionopensearch/function-opensearch/internal/world"
)

// Request is one call to OpenSearch.
type Request struct {
	// Name is that of a claim, an instance or the cluster itself.
	Namespace, Name string
	// Login is one of spec.users, or empty for the admin.
	Login string
	// Pod and ServerName are empty for a ready node, and the Service's name.
	Pod, ServerName string

	Method, Path string
	Header       http.Header
	Body         io.Reader
}

// Forwarder opens a local address that leads to a pod's REST port, until the context ends.
type Forwarder func(ctx context.Context, namespace, pod string) (address string, err error)

// Send verifies the node's certificate before it sends the login. The caller closes the body.
func (r Request) Send(ctx context.Context, w world.World, forward Forwarder) (*http.Response, error) {
	target, err := url.Parse("https://host/" + strings.TrimLeft(r.Path, "/"))
	if err != nil || strings.Contains(strings.Split(r.Path, "?")[0], "://") {
		return nil, fmt.Errorf("%q is not a path; write one such as /_cluster/health, with any %% as %%25", r.Path)
	}
	query, err := url.ParseQuery(strings.ReplaceAll(target.RawQuery, ";", "%3B"))
	if err != nil {
		return nil, fmt.Errorf("cannot read the query of %q: %w", r.Path, err)
	}
	if !query.Has("pretty") {
		query.Set("pretty", "true")
	}
	names, secret, err := r.cluster(ctx, w)
	if err != nil {
		return nil, err
	}
	login, roots := wire.Object(secret.Message()).SecretData(), x509.NewCertPool()
	if !roots.AppendCertsFromPEM(login[model.CAKey]) {
		return nil, fmt.Errorf("the connection Secret of %s has no CA yet, so the node cannot be verified; wait until the cluster is Ready", names.Name)
	}
	pod, err := r.node(ctx, w, names)
	if err != nil {
		return nil, err
	}
	address, err := forward(ctx, names.Namespace, pod)
	if err != nil {
		return nil, fmt.Errorf("cannot forward a port to pod %s: %w", pod, err)
	}

	target.Host, target.RawQuery = address, query.Encode()
	request, err := http.NewRequestWithContext(ctx, strings.ToUpper(r.Method), target.String(), r.Body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.SetBasicAuth(string(login[model.UsernameKey]), string(login[model.PasswordKey]))
	maps.Copy(request.Header, r.Header)
	// A transport by itself follows no redirect, and uses no proxy.
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots, ServerName: cmp.Or(r.ServerName, string(login["host"])), MinVersion: tls.VersionTLS12}}
	response, err := transport.RoundTrip(request)
	if mismatch := (x509.HostnameError{}); errors.As(err, &mismatch) {
		return nil, fmt.Errorf("%w; pass one of its names as --server-name", err)
	} else if err != nil {
		return nil, fmt.Errorf("pod %s does not answer: %w", pod, err)
	}
	return response, nil
}

// cluster follows a claim or an instance to its own cluster, which may have another name. It returns the connection Secret too.
func (r Request) cluster(ctx context.Context, w world.World) (names model.Names, secret *world.Object, refusal error) {
	for _, kind := range []string{v1alpha1.KindClaim, v1alpha1.KindInstance} {
		ref := compose.Kind{APIVersion: v1alpha1.APIVersion, Name: kind}.Named(r.Namespace, r.Name)
		o, err := world.Get(ctx, w, ref)
		if err != nil && !errors.Is(err, world.ErrForbidden) {
			return names, nil, err
		} else if o == nil {
			continue
		}
		names = model.Names{Name: r.Name, Namespace: r.Namespace}
		if host := strings.Split(model.ParseURL(manifest.Text(o.Object, "status", "endpoint")).Hostname(), "."); len(host) > 2 {
			names = model.Names{Name: host[0], Namespace: host[1]}
		}
		if secret, refusal = r.login(ctx, w, names); refusal != nil {
			continue
		}
		// One that is refused for asking for another's cluster has that cluster's endpoint.
		if manifest.Annotation(secret.Object, compose.OwnerAnnotation) == ref.AsOwner() {
			return names, secret, nil
		}
		refusal = fmt.Errorf("%s asks for %s, which is not its own; read its status.message", ref, names.ClusterRef())
	}
	if refusal != nil {
		return names, nil, refusal
	}
	names = model.Names{Name: r.Name, Namespace: r.Namespace}
	secret, refusal = r.login(ctx, w, names)
	return names, secret, refusal
}

func (r Request) login(ctx context.Context, w world.World, names model.Names) (*world.Object, error) {
	ref, hint := names.SecretRef(names.AdminConnectionSecret()), "check the name and the namespace, or wait for the cluster's first node"
	if r.Login != "" && r.Login != upstream.AdminUsername {
		ref, hint = names.SecretRef(names.ConnectionSecret(r.Login)), "--login takes a name in spec.users"
	}
	secret, err := world.Get(ctx, w, ref)
	if secret == nil {
		return nil, cmp.Or(err, fmt.Errorf("there is no %s; %s", ref, hint))
	}
	return secret, nil
}

// node takes one that only runs if none is ready, since that is when a person most needs to ask.
func (r Request) node(ctx context.Context, w world.World, names model.Names) (string, error) {
	found, err := w.Find(ctx, upstream.PodKind.Matching(names.Namespace, names.NodeLabels()))
	if err != nil {
		return "", err
	}
	var running []upstream.Pod
	for _, o := range found {
		if pod := upstream.ReadPod(wire.Object(o.Message())); pod.Pool() != "" && pod.Status.Phase == "Running" && (r.Pod == "" || r.Pod == pod.Metadata.Name) {
			running = append(running, pod)
		}
	}
	if len(running) == 0 {
		return "", fmt.Errorf("no node of %s/%s runs%s; read the claim's status.message", names.Namespace, names.Name, strings.TrimSuffix(" in pod "+r.Pod, " in pod "))
	}
	return running[max(0, slices.IndexFunc(running, upstream.Pod.Serves))].Metadata.Name, nil
}
