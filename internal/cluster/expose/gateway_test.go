package expose_test

import (
	"testing"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/schemas"
	"github.com/functionopensearch/function-opensearch/test/shop"
	"github.com/functionopensearch/function-opensearch/test/standin"
)

const routed = `{networkPolicy: {enabled: true}, dashboards: {enabled: true}, expose: {
	api: {type: Gateway, host: search.example.com, gateway: {name: public, namespace: edge}}, dashboards: {type: Gateway, host: look.example.com, gateway: {name: own}}}}`

func TestAGatewayVerifiesEachBackend(t *testing.T) {
	p := shop.Live(t).Create(shop.XR(routed)).Run().Expect(v1alpha1.PhaseInstalling, v1alpha1.ReasonWaitingForResource, "Gateway edge/public has yet to accept HTTPRoute shop/search-external")
	for _, key := range []string{"api-route", "api-backend-tls", "api-backend-ca", "dashboards-route", "dashboards-backend-tls"} {
		if err := schemas.Validate(p.Desired(key)); err != nil {
			t.Errorf("%s: %v", key, err)
		}
	}
	object.Equal(t, shop.At(p, "api-route", "spec"), "{parentRefs: [{name: public, namespace: edge, port: 443}], hostnames: [search.example.com], rules: [{backendRefs: [{name: search, port: 9200}]}]}")
	object.Equal(t, shop.At(p, "dashboards-backend-tls", "spec"), `{targetRefs: [{group: "", kind: Service, name: search-dashboards}],
		validation: {hostname: search-dashboards.shop.svc.cluster.local, caCertificateRefs: [{group: "", kind: ConfigMap, name: search-dashboards-external-ca}]}}`)
	if object.As[map[string]string](shop.At(p, "api-backend-ca", "data"))["ca.crt"] != standin.CA.PEM() {
		t.Error("the ConfigMap does not have the CA")
	}
	object.Equal(t, []any{shop.At(p, "network-policy", "spec.ingress.1.from.1.namespaceSelector.matchLabels"), p.Status().ExternalEndpoint}, "[{kubernetes.io/metadata.name: edge}, https://search.example.com]")

	const accepted = `conditions: [{type: Accepted, status: "True"}]`
	for _, target := range []string{"api", "dashboards"} {
		object.Patch(p.Composed(target+"-route"), "status: {parents: [{"+accepted+"}]}")
	}
	p.Run().ExpectReady().ExpectWarning("has not accepted BackendTLSPolicy shop/search-external")
	object.Patch(p.Composed("api-backend-tls"), `status: {ancestors: [{conditions: [{type: ResolvedRefs, status: "False", reason: InvalidCACertificateRef}]}]}`)
	object.Patch(p.Composed("api-route"), `status: {parents: [{conditions: [{type: Accepted, status: "False", reason: NotAllowedByListeners, message: No listener allows shop.}]}]}`)
	p.Run().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonRouteRefused, "Accepted is False, with NotAllowedByListeners: No listener allows shop", "InvalidCACertificateRef")
}

func TestAGatewayNeedsItsFieldsAndCRDs(t *testing.T) {
	shop.ExpectRefusals(t, map[string]string{
		"{expose: {api: {type: Gateway, host: a.example.com}}}":                                                "spec.expose.api.gateway.name: is required",
		"{expose: {api: {type: Gateway, gateway: {name: a}}}}":                                                 "spec.expose.api.host: is required",
		"{expose: {api: {type: Ingress, host: a.example.com, gateway: {name: a}}}}":                            "spec.expose.api.gateway: has no effect",
		"{expose: {api: {type: Gateway, host: a.example.com, gateway: {name: a}, sourceCidrs: [10.0.0.0/8]}}}": "spec.expose.api.sourceCidrs: cannot be enforced",
	})
	shop.Running(t, "{}").Delete("CustomResourceDefinition backendtlspolicies.gateway.networking.k8s.io").Edit(routed).Run().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonCRDMissing, "Gateway API 1.4")
}
