package importer

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/manifest"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// normalized is a copy in the current API group. It refuses a value of the wrong type, which a composer would take as unset.
func normalized(existing *manifest.Object) (*manifest.Object, error) {
	o := existing.DeepCopy()
	o.SetAPIVersion(upstream.ClusterKind.APIVersion)
	quote(o.Object["spec"])
	var wrong *json.UnmarshalTypeError
	if errors.As(json.Unmarshal([]byte(model.JSON(o.Object)), new(upstream.Cluster)), &wrong) {
		return nil, fmt.Errorf("%s of %s cannot be a %s; correct it", wrong.Field, manifest.Ref(o), wrong.Value)
	}
	manifest.AssumeRunning(o)
	return o, nil
}

// quote turns into text the numbers and booleans that people leave bare.
func quote(value any) {
	list, _ := value.([]any)
	for _, item := range list {
		quote(item)
	}
	fields, _ := value.(map[string]any)
	for name, field := range fields {
		entries, _ := field.(map[string]any)
		for key, entry := range entries {
			if _, isText := entry.(string); !isText && (name == "additionalConfig" || name == "settings" || name == "requests" || name == "limits") {
				entries[key] = model.JSON(entry)
			}
		}
		quote(field)
	}
}
