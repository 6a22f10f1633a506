package settings

import (
	"slices"
	"strings"

	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
)

// reservedEnv would turn security off, replace the heap size or the
// configuration, or run other code.
var reservedEnv = []string{
	"DISABLE_SECURITY_PLUGIN", "OPENSEARCH_INITIAL_ADMIN_PASSWORD", "OPENSEARCH_JAVA_OPTS", "OPENSEARCH_PATH_CONF", "OPENSEARCH_HOME",
	"_JAVA_OPTIONS", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "BASH_ENV", "LD_PRELOAD", "PATH", model.ZoneVariable,
}

func validateEnv(want *model.Cluster, r *compose.Report, hasS3 bool) {
	seen := map[string]bool{}
	for i, v := range want.Spec.Env {
		path := model.Indexed("spec.env", i)
		switch {
		case slices.Contains(reservedEnv, v.Name):
			r.Refuse(path+".name", "%s is not allowed: the operator or the image depends on it", v.Name)
		case seen[v.Name]:
			r.Refuse(path+".name", "%s is set twice; keep one", v.Name)
		case strings.Contains(v.Name, "."):
			// The image turns each such variable into a setting.
			validateSetting(want, r, path+".name", v.Name, string(v.Value), hasS3)
		}
		seen[v.Name] = true

		switch from := v.ValueFrom; {
		case strings.ContainsAny(string(v.Value), "\n\x00"):
			r.Refuse(path+".value", "must be one line: the image reads each further line as a setting")
		case from != nil && v.Value != "":
			r.Refuse(path, "sets both value and valueFrom; keep one")
		case from != nil && countTrue(from.SecretKeyRef != nil, from.ConfigMapKeyRef != nil, from.FieldRef != nil, from.ResourceFieldRef != nil) != 1:
			r.Refuse(path+".valueFrom", "must have exactly one of secretKeyRef, configMapKeyRef, fieldRef and resourceFieldRef")
		}
	}
}

func countTrue(flags ...bool) int {
	return len(slices.DeleteFunc(flags, func(flag bool) bool { return !flag }))
}

// Secrets lists those that variables cannot do without.
func Secrets(want *model.Cluster) (needs []model.Secret) {
	for i, v := range want.Spec.Env {
		if from := v.ValueFrom; from != nil && from.SecretKeyRef != nil && !model.IsTrue(from.SecretKeyRef.Optional) {
			needs = append(needs, model.Secret{Name: string(from.SecretKeyRef.Name), Path: model.Indexed("spec.env", i) + ".valueFrom.secretKeyRef", Keys: []string{string(from.SecretKeyRef.Key)}})
		}
	}
	return needs
}
