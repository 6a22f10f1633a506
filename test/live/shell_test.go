//go:build live

package live

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/tools/remotecommand"

	"github.com/functionopensearch/function-opensearch/internal/upstream"
	"github.com/functionopensearch/function-opensearch/test/kube"
	"github.com/functionopensearch/function-opensearch/test/object"
)

// shell is a pod that sends requests as an application would: through the
// Service, under the NetworkPolicy, and with TLS verified.
type shell struct {
	*suite

	namespace string
}

// startShell uses the nodes' image, which has curl and can be pulled here.
func (c *cluster) startShell(t *testing.T, namespace string) *shell {
	t.Helper()
	image := object.Text(c.Await(t, kube.Ref(upstream.PodKind, c.id("-nodes-0"))), "spec.containers.0.image")
	pod := object.New("v1", "Pod", namespace+"/shell", `spec: {terminationGracePeriodSeconds: 0, automountServiceAccountToken: false,
		securityContext: {runAsNonRoot: true, runAsUser: 1000, seccompProfile: {type: RuntimeDefault}},
		containers: [{name: shell, image: %q, command: [sleep, "86400"], securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}]}`, image)
	c.Apply(t, pod)
	c.AwaitField(t, pod, "status.phase", "Running")
	return &shell{c.suite, namespace}
}

// login is a connection Secret in the hands of a shell.
type login struct {
	*shell

	secret map[string]string
	// address is a node to ask in place of the Service.
	address string
	// token takes the place of the password.
	token string
}

func (c *cluster) login(t *testing.T, suffix string) login {
	t.Helper()
	return login{shell: c.shell, secret: object.Data(c.Await(t, object.Secret(c.id(suffix))))}
}

func (c *cluster) admin(t *testing.T) login {
	t.Helper()
	return c.login(t, "-connection")
}

// The CA and curl's options come on standard input, so that no login is in a
// request that the API server logs.
const curl = `IFS= read -r -d '' ca; file=$(mktemp); printf %s "$ca" >"$file"
curl --silent --show-error --noproxy '*' --cacert "$file" --write-out '\n%{http_code}' --config -; code=$?; rm "$file"; exit $code`

func (l login) try(method, path, body string, limit time.Duration) (status int, answer string, err error) {
	options := fmt.Sprintf("url = %q\nrequest = %s\nuser = %q\nheader = \"Content-Type: application/json\"\nmax-time = %.0f\n",
		l.secret["uri"]+path, method, l.secret["username"]+":"+l.secret["password"], limit.Seconds())
	if body != "" {
		options += fmt.Sprintf("data-binary = %q\n", body)
	}
	if l.token != "" {
		options += fmt.Sprintf("header = \"Authorization: Bearer %s\"\n", l.token)
	}
	if l.address != "" {
		options += fmt.Sprintf("connect-to = \"::%s\"\n", l.address)
	}
	request := l.clientset.CoreV1().RESTClient().Post().Namespace(l.namespace).Resource("pods").Name("shell").SubResource("exec").
		VersionedParams(&corev1.PodExecOptions{Command: []string{"bash", "-c", curl}, Stdin: true, Stdout: true, Stderr: true}, scheme.ParameterCodec)
	ctx, cancel := context.WithTimeout(context.Background(), limit+time.Minute)
	defer cancel()
	var out, complaint bytes.Buffer
	err = object.Must(remotecommand.NewSPDYExecutor(l.config, http.MethodPost, request.URL())).
		StreamWithContext(ctx, remotecommand.StreamOptions{Stdin: strings.NewReader(l.secret["ca.crt"] + "\x00" + options), Stdout: &out, Stderr: &complaint})
	if err != nil {
		return 0, "", fmt.Errorf("%w: %s", err, bytes.TrimSpace(complaint.Bytes()))
	}
	last := max(0, bytes.LastIndexByte(out.Bytes(), '\n'))
	status, err = strconv.Atoi(strings.TrimSpace(out.String()[last:]))
	return status, out.String()[:last], err
}

func (l login) expect(t *testing.T, want int, method, path, body string) string {
	t.Helper()
	status, answer, err := l.try(method, path, body, time.Minute)
	if status != want {
		t.Fatalf("%s %s as %s: got %d %.500s %v, want %d", method, path, l.secret["username"], status, answer, err, want)
	}
	return answer
}

func (l login) json(t *testing.T, method, path, body string) *object.Object {
	t.Helper()
	o := &object.Object{}
	object.Check(json.Unmarshal([]byte(l.expect(t, http.StatusOK, method, path, body)), &o.Object))
	return o
}

// fill puts numbered documents in an index.
func (l login) fill(t *testing.T, index string, count int) {
	t.Helper()
	// curl reads a line of its options only up to 100 kB.
	const batch = 2000
	for from := 0; from < count; from += batch {
		var bulk strings.Builder
		for i := from; i < min(count, from+batch); i++ {
			fmt.Fprintf(&bulk, "{\"index\":{\"_id\":\"%d\"}}\n{\"n\":%[1]d}\n", i)
		}
		object.Equal(t, l.json(t, "POST", "/"+index+"/_bulk?refresh&filter_path=errors", bulk.String()).Object, "{errors: false}")
	}
}

func (l login) expectCount(t *testing.T, index string, want int) {
	t.Helper()
	object.Equal(t, l.json(t, "GET", "/"+index+"/_count?filter_path=count,_shards.failed", "").Object, fmt.Sprintf("{count: %d, _shards: {failed: 0}}", want))
}
