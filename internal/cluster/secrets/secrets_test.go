package secrets_test

import (
	"encoding/json"
	"testing"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/shop"
)

func TestBadSpecsAreRefusedWithTheWayOut(t *testing.T) {
	shop.ExpectRefusals(t, map[string]string{
		"{adminCredentialsSecret: mine}":                          "spec.adminCredentialsSecret: {name: NAME}",
		"{adminCredentialsSecret: {name: search-admin-password}}": "spec.adminCredentialsSecret.name: is generated",
	})
}

func TestASecretThatGoesTakesReadinessButNothingElse(t *testing.T) {
	p := shop.Running(t, "{"+shop.Snapshots+"}")
	keys, spec := p.Keys(), shop.At(p, "cluster", "spec")
	p.Delete("Secret shop/s3").Edit("{nodes: 4}").Run().Expect(v1alpha1.PhaseFailed, v1alpha1.ReasonSecretMissing).ExpectKeys(keys...)
	object.Equal(t, shop.At(p, "cluster", "spec"), string(object.Must(json.Marshal(spec))))
}
