package plugins_test

import (
	"strings"
	"testing"

	"github.com/functionopensearch/function-opensearch/test/shop"
)

func TestBadSpecsAreRefusedWithTheWayOut(t *testing.T) {
	shop.ExpectRefusals(t, map[string]string{
		`{plugins: ["a; rm -rf /"]}`:           "spec.plugins[0]: a plugin name",
		`{plugins: ["https://a.test/a.zip'"]}`: "spec.plugins[0]: no credentials, quotes or spaces",
	})
}

func TestAPasswordInAURLIsNotRepeated(t *testing.T) {
	p := shop.Offline(t).Create(shop.XR("{plugins: ['https://user:hunter2@a.test/a.zip']}")).ExpectRefused("spec.plugins[0]")
	if strings.Contains(p.Response.String(), "hunter2") {
		t.Errorf("got %s", p.Fatal())
	}
}
