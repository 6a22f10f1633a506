// Package composers says which composer answers for a kind, to the function and to the kubectl plugin alike.
package composers

import (
	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/operator"
)

// For is nil for a kind that the function does not compose.
func For(xr *compose.Object) func(*compose.Request) compose.Result {
	if xr.APIVersion != v1alpha1.APIVersion {
		return nil
	}
	switch xr.Kind {
	case v1alpha1.KindCluster, v1alpha1.KindInstance:
		return cluster.Compose
	case v1alpha1.KindOperator:
		return operator.Compose
	case v1alpha1.KindBootstrap:
		return operator.Bootstrap
	}
	return nil
}
