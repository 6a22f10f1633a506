//go:build e2e

// Package e2e runs the packaged function on a real control plane of loopback
// processes. Only the controllers that need a kubelet are played by the tests.
package e2e

import (
	"context"
	"encoding/base64"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/go-logr/logr"
	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/functionopensearch/function-opensearch/internal/manifest"
	"github.com/functionopensearch/function-opensearch/test/kube"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/pki"
	"github.com/functionopensearch/function-opensearch/test/process"
	"github.com/functionopensearch/function-opensearch/test/schemas"
)

type plane struct {
	kube.Client

	// t is the test that owns the plane.
	t      *testing.T
	dir    string
	ca     *pki.Identity
	certs  string
	config *rest.Config

	crossplane, function *process.Process
	registry, charts     string
	operator             *operator
	watcher              *watcher
}

// start returns a plane with the packages installed, and no operator.
func start(t *testing.T, crossplaneFlags ...string) *plane {
	t.Helper()
	log.SetLogger(logr.Discard())
	p := &plane{Client: kube.Client{Patience: 5 * time.Minute}, t: t, dir: object.Path(".cache", "e2e"), ca: pki.NewCA("e2e")}
	object.Check(os.RemoveAll(p.dir))
	p.certs = p.ca.Loopback("admin", "system:masters").Write(p.path("certs"))
	t.Logf("Each process logs to %s.", p.dir)

	p.startKubernetes()
	p.Apply(t, schemas.Objects(schemas.Module(schemas.Crossplane), "cluster/crds/*.yaml")...)
	for _, group := range []string{"helm.toolkit.fluxcd.io", "source.toolkit.fluxcd.io", "cert-manager.io"} {
		p.Apply(t, schemas.CRDs(group, "*")...)
	}
	p.Apply(t, object.Namespace("crossplane-system"), object.New("pkg.crossplane.io/v1beta1", "Lock", "lock", ""),
		object.New("pkg.crossplane.io/v1beta1", "DeploymentRuntimeConfig", "default", ""),
		storageClass("standard", `{allowVolumeExpansion: true, metadata: {annotations: {storageclass.kubernetes.io/is-default-class: "true"}}}`),
		storageClass("fast-expandable", "allowVolumeExpansion: true"), storageClass("fixed", ""),
		object.New("cert-manager.io/v1", "ClusterIssuer", "platform-ca", "spec: {selfSigned: {}}"))
	p.startCrossplane(crossplaneFlags)
	p.startFlux()
	p.installPackages()
	p.watch()
	return p
}

func storageClass(name, body string) *object.Object {
	return object.Patch(object.New("storage.k8s.io/v1", "StorageClass", name, body), "provisioner: example.test/none")
}

func (p *plane) path(parts ...string) string { return filepath.Join(p.dir, filepath.Join(parts...)) }

func (p *plane) run(path string, env []string, args ...string) *process.Process {
	started := (&process.Process{Path: path, Args: args, Env: env, Log: p.path(filepath.Base(path) + ".log")}).Start()
	p.t.Cleanup(started.Kill)
	return started
}

func conda(program string) string { return object.Path(".cache/kubernetes/bin", program) }

func built(program string) string { return object.Path(".cache/bin", program) }

func (p *plane) kubeconfig(name string, user *clientapi.AuthInfo) string {
	config := clientapi.Config{
		Clusters:       map[string]*clientapi.Cluster{name: {Server: p.config.Host, CertificateAuthority: p.config.CAFile}},
		AuthInfos:      map[string]*clientapi.AuthInfo{name: user},
		Contexts:       map[string]*clientapi.Context{name: {Cluster: name, AuthInfo: name}},
		CurrentContext: name,
	}
	object.Check(clientcmd.WriteToFile(config, p.path(name+".kubeconfig")))
	return p.path(name + ".kubeconfig")
}

func (p *plane) startKubernetes() {
	etcd, port := "http://"+process.Address(), process.Port()
	ca, cert, key := p.path("certs/ca.crt"), p.path("certs/tls.crt"), p.path("certs/tls.key")
	// These two are the busiest, and no figure is of their memory.
	collectLess := []string{"GOGC=400", "GOMEMLIMIT=6GiB"}
	p.run(conda("etcd"), collectLess, "--data-dir", p.path("etcd"), "--unsafe-no-fsync", "--listen-client-urls", etcd, "--advertise-client-urls", etcd, "--listen-peer-urls", "http://"+process.Address())
	p.run(conda("kube-apiserver"), collectLess, "--etcd-servers", etcd, "--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none", "--secure-port", port,
		"--tls-cert-file", cert, "--tls-private-key-file", key, "--client-ca-file", ca, "--authorization-mode=RBAC",
		"--service-account-key-file", cert, "--service-account-signing-key-file", key, "--service-account-issuer=https://kubernetes.default.svc",
		"--service-cluster-ip-range=10.96.0.0/16", "--disable-admission-plugins=ServiceAccount", "--enable-admission-plugins=OwnerReferencesPermissionEnforcement")
	p.config = &rest.Config{Host: "https://127.0.0.1:" + port, TLSClientConfig: rest.TLSClientConfig{CAFile: ca, CertFile: cert, KeyFile: key}, QPS: -1, WarningHandler: rest.NoWarnings{}}
	p.API = object.Must(client.New(p.config, client.Options{}))
	// The controller manager gives up on a server that is not healthy within ten seconds.
	process.Eventually(p.t, func() error {
		return kubernetes.NewForConfigOrDie(p.config).RESTClient().Get().AbsPath("/readyz").Do(context.Background()).Error()
	})
	p.run(conda("kube-controller-manager"), nil, "--kubeconfig", p.kubeconfig("admin", &clientapi.AuthInfo{ClientCertificate: cert, ClientKey: key}),
		"--controllers=garbagecollector,namespace,clusterrole-aggregation,pvc-protection", "--leader-elect=false", "--secure-port=0", "--kube-api-qps=200", "--kube-api-burst=400")
}

// chartRoles are Crossplane's own rules, read from its chart.
func chartRoles() []*object.Object {
	template := object.Must(fs.ReadFile(schemas.Module(schemas.Crossplane), "cluster/charts/crossplane/templates/clusterrole.yaml"))
	template = regexp.MustCompile(`(?m)^\s*{{-.*$`).ReplaceAll(template, nil)
	return object.Must(manifest.Parse(regexp.MustCompile(`{{.*?}}`).ReplaceAll(template, []byte("crossplane"))))
}

func (p *plane) startCrossplane(flags []string) {
	const rbac = "rbac.authorization.k8s.io/v1"
	p.Apply(p.t, slices.Concat(chartRoles(), object.Read("deploy/rbac.yaml"), []*object.Object{
		// Crossplane's RBAC manager grants this for each XRD. It cannot run here, because its port is fixed.
		object.New(rbac, "ClusterRole", "crossplane:composites", `{metadata: {labels: {rbac.crossplane.io/aggregate-to-crossplane: "true"}},
			rules: [{apiGroups: [opensearch.fn.crossplane.io], resources: ["*"], verbs: ["*"]}]}`),
		object.New("v1", "ServiceAccount", "crossplane-system/crossplane", ""),
		object.New(rbac, "ClusterRoleBinding", "crossplane", `{roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: crossplane},
			subjects: [{kind: ServiceAccount, namespace: crossplane-system, name: crossplane}]}`),
	})...)
	role := object.New(rbac, "ClusterRole", "crossplane", "")
	process.Eventually(p.t, func() error { return kube.Present(object.At(p.Get(role), "rules.0") != nil, role) })
	token := object.Must(kubernetes.NewForConfigOrDie(p.config).CoreV1().ServiceAccounts("crossplane-system").CreateToken(context.Background(), "crossplane",
		&authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(86400))}}, metav1.CreateOptions{}))

	port := process.Port()
	object.Check(os.Mkdir(p.path("xpkg"), 0o700))
	webhook := schemas.Objects(schemas.Module(schemas.Crossplane), "cluster/webhookconfigurations/usage.yaml")[0]
	hook, _ := object.At(webhook, "webhooks.0").(map[string]any)
	hook["clientConfig"] = map[string]any{"url": fmt.Sprintf("https://127.0.0.1:%s/validate-no-usages", port), "caBundle": base64.StdEncoding.EncodeToString([]byte(p.ca.PEM()))}
	p.Apply(p.t, webhook)
	p.crossplane = p.run(built("crossplane-core"),
		[]string{"KUBECONFIG=" + p.kubeconfig("crossplane", &clientapi.AuthInfo{Token: token.Status.Token}), "TLS_CLIENT_CERTS_DIR=" + p.certs, "TLS_SERVER_CERTS_DIR=" + p.certs},
		append([]string{"core", "start", "--package-runtime=External", "--xpkg-cache-dir", p.path("xpkg"), "--webhook-port", port, "--metrics-port=0", "--health-probe-port=0"}, flags...)...)
}
