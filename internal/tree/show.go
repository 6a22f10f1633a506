package tree

import (
	"encoding/json"
	"regexp"
	"strings"
)

// Hidden stands for a value that may be a secret.
const Hidden = "(hidden)"

const secretWords = `pass(w|phrase|\b|_)|pwd|[._-]pw\b|secret|token(\b|_|s\b)|credential|authoriz|(access|api|private|account|encryption|license|master|exchange|signing)[-_.]?key`

var (
	secretName = regexp.MustCompile(`(?i)` + secretWords)
	// secretText finds a login or a query in a URL, an assignment, and a key in PEM.
	secretText = regexp.MustCompile(`(?i)://[^/\s]*@|://\S*\?|(` + secretWords + `)[\w.-]*["']?\s*[=:]|(bearer|basic)\s|PRIVATE KEY`)
	// reference matches the fields that name a Secret or its key, and hold none.
	reference = regexp.MustCompile(`(Secret|SecretKeyRef|\.secret|\.secretKeyRef|Secrets\[.*\])\.(name|key)$|[sS]ecretName$|UserSecret$|[sS]ecrets\[[^]]*\]$|\.(credentialKeys|keyMappings)\.|\.valueFrom\.|\.secret\.items\[`)
	// opaque matches what may hold anything, and plainVariable the variables that are settings or are known to be harmless.
	opaque        = regexp.MustCompile(`\.env\[.*\]\.value$|\.(command|args)(\[|$)`)
	plainVariable = regexp.MustCompile(`\.env\[([^]]*\.[^]]*|TZ|LANG|AWS_(DEFAULT_)?REGION)\]\.value$`)
)

// Sensitive reports whether a text may be a secret, by itself or by where it stands.
func Sensitive(path, text string) bool {
	// The name of an item is in its path already.
	if text == "true" || text == "false" || strings.HasSuffix(path, "["+text+"].name") || reference.MatchString(path) {
		return false
	}
	return secretName.MatchString(path) || secretText.MatchString(text) || opaque.MatchString(path) && !plainVariable.MatchString(path)
}

// Shown is a value as JSON, without what may be a secret. Nil is empty.
func Shown(path string, value any) string {
	if value == nil {
		return ""
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(censored(path, value)) != nil {
		return Hidden
	}
	return strings.ReplaceAll(strings.TrimSpace(text.String()), `"`+Hidden+`"`, Hidden)
}

func censored(path string, value any) any {
	switch v := value.(type) {
	case map[string]any:
		fields := make(map[string]any, len(v))
		for name, field := range v {
			fields[name] = censored(path+"."+name, field)
		}
		return fields
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = censored(itemPath(path, item, i), item)
		}
		return items
	case string:
		if Sensitive(path, v) {
			return Hidden
		}
	}
	return value
}
