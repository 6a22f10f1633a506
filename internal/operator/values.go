package operator

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/functionopensearch/function-opensearch/internal/compose"
)

const (
	maxValuesBytes = 64 << 10
	// skipInitContainer drops the root container that the operator adds to pods.
	skipInitContainer = "SKIP_INIT_CONTAINER"

	watchPath = "manager.watchNamespace"
	envPath   = "manager.extraEnv"
)

// values is a tree of chart values. It stays loose because customValues is.
type values map[string]any

func (v values) get(path string) (value any, found bool) {
	name, rest, nested := strings.Cut(path, ".")
	value, found = v[name]
	if inner, isMap := value.(map[string]any); nested && isMap {
		return values(inner).get(rest)
	}
	return value, found
}

func (v values) set(path string, value any) {
	name, rest, nested := strings.Cut(path, ".")
	if !nested {
		v[name] = value
		return
	}
	inner, isMap := v[name].(map[string]any)
	if !isMap {
		inner = map[string]any{}
		v[name] = inner
	}
	values(inner).set(rest, value)
}

func (w *wanted) customValues() values {
	custom := values{}
	if raw := w.spec.CustomValues; raw != nil && json.Unmarshal(raw.Raw, &custom) != nil {
		return values{}
	}
	return custom
}

// ownedValue is one that customValues may repeat, but not contradict.
type ownedValue struct {
	path string
	// value is nil to leave the chart's default.
	value any
	why   string
}

func (w *wanted) ownedValues() []ownedValue {
	var watched any
	if len(w.watched()) > 0 {
		watched = strings.Join(w.watched(), ",")
	}
	owned := []ownedValue{
		{"fullnameOverride", w.name, "is this resource's name"},
		{"nameOverride", nil, "would hide the operator from other installations"},
		{"webhook.enabled", *w.spec.Webhook, "is set by spec.webhook"},
		{watchPath, watched, "is set by spec.watchNamespaces"},
	}
	if w.restricted() {
		const why = "is set by spec.podSecurity"
		owned = append(owned,
			ownedValue{"securityContext.runAsNonRoot", true, why},
			ownedValue{"securityContext.seccompProfile.type", string(corev1.SeccompProfileTypeRuntimeDefault), why},
			ownedValue{"manager.securityContext.allowPrivilegeEscalation", false, why},
			ownedValue{"manager.securityContext.capabilities.drop", []any{"ALL"}, why},
		)
	}
	return owned
}

func (w *wanted) validateCustomValues(r *compose.Report) {
	const path = "spec.customValues"
	if raw := w.spec.CustomValues; raw != nil && len(raw.Raw) > maxValuesBytes {
		r.Refuse(path, "takes %d KiB; the limit is %d KiB", len(raw.Raw)>>10, maxValuesBytes>>10)
		return
	}
	custom := w.customValues()
	for _, owned := range w.ownedValues() {
		if value, found := custom.get(owned.path); found && !reflect.DeepEqual(value, owned.value) {
			r.Refuse(path+"."+owned.path, "%s; remove it here", owned.why)
		}
	}
	if value, found := custom.get("installCRDs"); found && value != true {
		r.Refuse(path+".installCRDs", "is decided by the function, because every cluster depends on the CRDs; remove it")
	}
	if value, _ := custom.get("useRoleBindings"); value == true && !slices.Equal(w.watched(), []string{w.namespace}) {
		r.Refuse(path+".useRoleBindings", "grants rights in the operator's own namespace alone; set watchNamespaces to [%s], or remove it", w.namespace)
	}
	secret, _ := custom.get("webhook.secretName")
	if name, _ := secret.(string); *w.spec.Webhook && !w.needsCertManager() && name == "" {
		r.Refuse(path+".webhook.certManager.enabled", "leaves the webhook with no certificate; set webhook.secretName too, or remove it")
	}
	env, _ := custom.get(envPath)
	if list, isList := env.([]any); env != nil && !isList {
		r.Refuse(path+"."+envPath, "must be a list of name and value pairs")
	} else if slices.ContainsFunc(list, namesSkipInit) {
		r.Refuse(path+"."+envPath, "sets %s, which spec.podSecurity restricted does; use that", skipInitContainer)
	}
}

func namesSkipInit(entry any) bool {
	variable, _ := entry.(map[string]any)
	return variable["name"] == skipInitContainer
}

func (w *wanted) needsCertManager() bool {
	enabled, _ := w.customValues().get("webhook.certManager.enabled")
	return *w.spec.Webhook && enabled != false
}

func (w *wanted) chartValues(installCRDs bool) values {
	v := w.customValues()
	setDefault := func(path, value string) {
		if _, found := v.get(path); !found {
			v.set(path, value)
		}
	}
	if registry := w.env.ImageRegistry; registry != "" {
		setDefault("manager.image.repository", string(registry)+"/opensearchproject/opensearch-operator")
	}
	if domain := w.env.ClusterDomain; domain != "" {
		setDefault("manager.dnsBase", string(domain))
	}
	for _, owned := range w.ownedValues() {
		if owned.value != nil {
			v.set(owned.path, owned.value)
		}
	}
	if w.restricted() {
		env, _ := v.get(envPath)
		list, _ := env.([]any)
		v.set(envPath, append(list, corev1.EnvVar{Name: skipInitContainer, Value: "true"}))
	}
	v.set("installCRDs", installCRDs)
	return v
}
