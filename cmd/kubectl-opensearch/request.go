package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/functionopensearch/function-opensearch/internal/tunnel"
)

type requestOptions struct {
	*session
	tunnel.Request

	data    string
	headers []string
}

func requestCommand(s *session) *cobra.Command {
	o := &requestOptions{session: s}
	c := &cobra.Command{
		Use: "request NAME METHOD PATH", Short: "Send one request to a cluster, through a port-forward", Args: cobra.ExactArgs(3),
		Long: `Send one request to a cluster through a port-forward, with TLS verified, and print the answer.
NAME is a claim, an instance or the cluster itself. The login and the CA are those of its connection Secret.

The exit code is 0, or 1 if OpenSearch answers with a status of 400 or more, or 2 for an error.`,
		Example: `  kubectl opensearch request catalog GET /_cluster/health -n shop
  kubectl opensearch request catalog PUT /products/_doc/1 -d '{"name": "kettle"}' --login indexer
  kubectl opensearch request catalog POST /_bulk -d @products.ndjson`,
		RunE: func(c *cobra.Command, args []string) error {
			o.Name, o.Method, o.Path = args[0], args[1], args[2]
			return o.run(c.Context())
		},
	}
	f := c.Flags()
	f.StringVarP(&o.data, "data", "d", "", "The body: text, @FILE, or @- for standard input.")
	f.StringArrayVarP(&o.headers, "header", "H", nil, "A header, as 'Name: value'.")
	f.StringVar(&o.Login, "login", "", "A name in spec.users. Default: the admin.")
	f.StringVar(&o.Pod, "pod", "", "The node to ask. Default: one that is ready.")
	f.StringVar(&o.ServerName, "server-name", "", "The name to verify, for a certificate that lacks the Service's.")
	return c
}

func (o *requestOptions) run(ctx context.Context) error {
	if err := oneOf("method", strings.ToUpper(o.Method), http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete); err != nil {
		return fmt.Errorf("%s, as in `request NAME GET /_cluster/health`", strings.TrimPrefix(err.Error(), "--"))
	}
	o.Namespace, o.Header = o.namespace(), http.Header{}
	for _, header := range o.headers {
		name, value, found := strings.Cut(header, ":")
		if !found {
			return fmt.Errorf("--header %q has no colon; write it as 'Name: value'", header)
		}
		o.Header.Add(strings.TrimSpace(name), strings.TrimSpace(value))
	}
	body, err := o.body()
	if err != nil {
		return err
	}
	o.Body = bytes.NewReader(body)
	config, cluster, err := o.connect("")
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if config.Timeout > 0 {
		defer time.AfterFunc(config.Timeout, cancel).Stop()
	}
	response, err := o.Send(ctx, cluster, tunnel.Through(config))
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if _, err := io.Copy(o.Out, response.Body); err != nil {
		return fmt.Errorf("the answer was cut short: %w", err)
	}
	if response.StatusCode >= http.StatusBadRequest {
		o.note("OpenSearch answered " + response.Status + ".")
		return errNo
	}
	return nil
}

func (o *requestOptions) body() ([]byte, error) {
	switch path, isFile := strings.CutPrefix(o.data, "@"); {
	case !isFile:
		return []byte(o.data), nil
	case path == "-":
		return io.ReadAll(o.In)
	default:
		return os.ReadFile(path) //nolint:gosec // The user names it.
	}
}
