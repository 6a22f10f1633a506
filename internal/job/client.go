package job

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/opensearch-project/opensearch-go/v4"
)

// Server is where a Job finds its cluster.
type Server struct {
	Address  string        `env:"OPENSEARCH_ADDRESS" help:"Host and port of the cluster's Service." required:""`
	Host     string        `env:"OPENSEARCH_HOST" help:"A name that its certificate has." required:""`
	CA       string        `env:"OPENSEARCH_CA" help:"File with the CA of that certificate." required:""`
	Patience time.Duration `default:"1m" help:"How long to wait before reporting."`
}

// Connection is that of a Job with a user of its own.
type Connection struct {
	Server `embed:""`

	Username string `env:"OPENSEARCH_USERNAME" help:"The Job's user." required:""`
	Password string `env:"OPENSEARCH_PASSWORD" help:"Its password." required:""`
}

// quickly bounds a call that does no work. A node that is cut off never answers.
const quickly = 10 * time.Second

type client struct {
	api       *opensearch.Client
	transport *http.Transport
}

func (c Connection) open() (*client, error) { return c.connect(c.Username, c.Password) }

// Admin is the certificate that has every right.
type Admin struct {
	Certificate string `default:"/etc/admin" help:"Directory with the admin's tls.crt and tls.key."`
}

func (a Admin) connectTo(s Server) (*client, error) {
	certificate, err := tls.LoadX509KeyPair(filepath.Join(a.Certificate, "tls.crt"), filepath.Join(a.Certificate, "tls.key"))
	if err != nil {
		return nil, fmt.Errorf("cannot use the admin certificate: %w", err)
	}
	return s.connect("", "", certificate)
}

func (s Server) connect(username, password string, certificates ...tls.Certificate) (*client, error) {
	pem, err := os.ReadFile(s.CA)
	if err != nil {
		return nil, fmt.Errorf("cannot read the CA: %w", err)
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(pem)
	transport := &http.Transport{
		DialContext: (&net.Dialer{Timeout: 3 * time.Second}).DialContext, TLSHandshakeTimeout: quickly,
		TLSClientConfig: &tls.Config{RootCAs: roots, ServerName: s.Host, Certificates: certificates, MinVersion: tls.VersionTLS12},
	}
	// The client's own retries would repeat a snapshot or a restore, and its health checks need more rights.
	api, err := opensearch.NewClient(opensearch.Config{
		Addresses: []string{"https://" + s.Address}, Username: username, Password: password, Transport: transport, DisableRetry: true, HealthCheckMaxRetries: -1,
	})
	return &client{api, transport}, err
}

func (c *client) close() {
	_ = c.api.Close()
	c.transport.CloseIdleConnections()
}

// request is for calls with filter_path, whose answers the client's typed API cannot read.
type request struct {
	path string
	body any
}

func (r request) GetRequest(method string) (*http.Request, error) {
	var body io.Reader
	if r.body != nil {
		text, err := json.Marshal(r.body)
		if err != nil {
			return nil, err
		}
		body = bytes.NewReader(text)
	}
	req, err := http.NewRequestWithContext(context.Background(), method, r.path, body)
	if err == nil {
		req.Header.Set("Content-Type", "application/json")
	}
	return req, err
}

// refusal is an answer that is not a success.
type refusal struct {
	call   string
	status int
	reason string
}

func (r refusal) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("%s answered HTTP %d: %s", r.call, r.status, r.reason), ": ")
}

func statusOf(err error) int {
	var refused refusal
	errors.As(err, &refused)
	return refused.status
}

// await makes a call that takes as long as its work, and decodes the answer unless into is nil.
func (c *client) await(ctx context.Context, method, path string, body, into any) error {
	call, _, _ := strings.Cut(method+" "+path, "?")
	rsp, err := c.api.Do(ctx, method, request{path, body}, into) //nolint:staticcheck // The generic form cannot be told to decode nothing.
	if rsp != nil && rsp.Body != nil {
		defer func() { _ = rsp.Body.Close() }()
	}
	if err == nil && !rsp.IsError() {
		return nil
	}
	// The Service may pick a better node next time.
	defer c.transport.CloseIdleConnections()
	if err != nil {
		return fmt.Errorf("%s failed: %w", call, rootOf(err))
	}
	return refusal{call, rsp.StatusCode, reasonOf(rsp)}
}

// rootOf leaves out the ports and addresses, which would make each report differ.
func rootOf(err error) error {
	if network, ok := errors.AsType[*net.OpError](err); ok {
		return network.Err
	}
	return err
}

func reasonOf(rsp *opensearch.Response) string {
	if rsp.StatusCode == http.StatusUnauthorized {
		return ""
	}
	switch err := opensearch.ParseError(rsp).(type) { //nolint:errorlint // It returns these unwrapped.
	case *opensearch.StructError:
		return err.Err.Type + ": " + err.Err.Reason + deepestCause(err.Err)
	case *opensearch.ReasonError:
		return err.Reason
	case *opensearch.MessageError:
		return err.Message
	default:
		return err.Error()
	}
}

// deepestCause has a store's own words, which OpenSearch wraps in several of its own.
func deepestCause(err opensearch.Err) (words string) {
	for cause := err.CausedBy; cause != nil; cause = cause.CausedBy {
		if !strings.Contains(err.Reason+words, strings.TrimPrefix(cause.Reason, cause.Type+": ")) {
			words = ": " + cause.Reason
		}
	}
	return words
}

func (c *client) call(ctx context.Context, method, path string, body, into any) error {
	ctx, cancel := context.WithTimeout(ctx, quickly)
	defer cancel()
	return c.await(ctx, method, path, body, into)
}

func (c *client) get(ctx context.Context, path string, into any) error {
	return c.call(ctx, http.MethodGet, path, nil, into)
}
