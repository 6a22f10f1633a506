package tree_test

import (
	"testing"

	"github.com/functionopensearch/function-opensearch/internal/tree"
	"github.com/functionopensearch/function-opensearch/test/object"
)

func TestADiffNamesItemsAndIgnoresTheirOrder(t *testing.T) {
	before := object.Value("{nodes: 3, roles: [data, ingest], pools: [{name: a, nodes: 1}, {name: b, nodes: 1}], tolerations: [{key: k, effect: a}, {key: k, effect: b}]}")
	after := object.Value("{heap: 60%, roles: [ingest, data], pools: [{name: b, nodes: 2}, {name: a, nodes: 1}, {name: c}], tolerations: [{key: k, effect: c}, {key: k, effect: b}]}")
	object.Equal(t, tree.Diff("spec", before, after), `
- {path: spec.heap, after: '"60%"'}
- {path: spec.nodes, before: "3"}
- {path: "spec.pools[b].nodes", before: "1", after: "2"}
- {path: "spec.pools[c]", after: '{"name":"c"}'}
- {path: "spec.tolerations[k].effect", before: '"a"', after: '"c"'}`)
}

func TestWhatMayBeASecretIsHiddenAndWhatNamesOneIsNot(t *testing.T) {
	for value, want := range map[string]string{
		"{args: [--es.password, x], command: 'curl -u a:x', jvm: -Dhttp.proxyPass=x}": `{"args":[(hidden),(hidden)],"command":(hidden),"jvm":(hidden)}`,
		"{settings: {y.pass: x, bind_pw: x, tokenizer: keyword, passage: a}}":         `{"settings":{"bind_pw":(hidden),"passage":"a","tokenizer":"keyword","y.pass":(hidden)}}`,
		"{env: [{name: ANYTHING, value: x}]}":                                         `{"env":[{"name":"ANYTHING","value":(hidden)}]}`,
		"{env: [{name: TZ, value: UTC}, {name: node.attr.a, value: b}]}":              `{"env":[{"name":"TZ","value":"UTC"},{"name":"node.attr.a","value":"b"}]}`,
		"{env: [{name: a.password, value: x}]}":                                       `{"env":[{"name":"a.password","value":(hidden)}]}`,
		"{env: [{name: TOKEN, valueFrom: {secretKeyRef: {name: s, key: k}}}]}":        `{"env":[{"name":"TOKEN","valueFrom":{"secretKeyRef":{"key":"k","name":"s"}}}]}`,
		"{additionalConfig: {openid.client_secret: x, a.token.enabled: 'true'}}":      `{"additionalConfig":{"a.token.enabled":"true","openid.client_secret":(hidden)}}`,
		`{additionalConfig: {a: '{"password": "x"}'}}`:                                `{"additionalConfig":{"a":(hidden)}}`,
		"{jvm: -Xmx1g -Dtrust.password=x}":                                            `{"jvm":(hidden)}`,
		"{plugins: ['https://u:x@h/p.zip', 'https://h/p.zip?sig=x', icu]}":            `{"plugins":[(hidden),(hidden),"icu"]}`,
		"{adminCredentialsSecret: {name: s}, tls: {secretName: t}}":                   `{"adminCredentialsSecret":{"name":"s"},"tls":{"secretName":"t"}}`,
		"{image: {pullSecrets: [p]}, credentialKeys: {secretKey: k}}":                 `{"credentialKeys":{"secretKey":"k"},"image":{"pullSecrets":["p"]}}`,
	} {
		if got := tree.Shown("spec", object.Value(value)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestOrderCountsInATemplate(t *testing.T) {
	with := func(filters string) any {
		return object.Value("[{name: a, template: {settings: {filter: " + filters + "}}}]")
	}
	object.Equal(t, len(tree.Diff("spec.indexTemplates", with("[lowercase, stop]"), with("[stop, lowercase]"))), "2")
}
