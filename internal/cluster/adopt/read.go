package adopt

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"

	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// Meant reads the entries of an additionalConfig back as settings, to compare two spellings.
func Meant(config map[string]string) map[string]string {
	settings := map[string]string{}
	var add func(key string, value any)
	add = func(key string, value any) {
		members, isObject := value.(map[string]any)
		for name, member := range members {
			add(key+"."+name, member)
		}
		if !isObject {
			settings[key] = textOf(value)
		}
	}
	for key, text := range config {
		var value any
		if !strings.ContainsAny(text, `"[{`) || json.Unmarshal([]byte(text), &value) != nil {
			value = text
		}
		add(key, value)
	}
	return settings
}

func textOf(value any) string {
	if text, isText := value.(string); isText {
		return text
	}
	return model.JSON(value)
}

func textsOf(entries any) map[string]string {
	fields, _ := entries.(map[string]any)
	texts := make(map[string]string, len(fields))
	for key, value := range fields {
		texts[key] = textOf(value)
	}
	return texts
}

var heapOption = regexp.MustCompile(`^-Xm([sx])([0-9]{1,6})([mMgG])$`)

// HeapOf reads a pool's jvm: its largest heap in MiB, if it names one, and whether it has other options.
func HeapOf(jvm string) (heap int64, more bool) {
	for _, option := range strings.Fields(jvm) {
		match := heapOption.FindStringSubmatch(option)
		if more = more || match == nil; match != nil && match[1] == "x" {
			if heap, _ = strconv.ParseInt(match[2], 10, 64); strings.EqualFold(match[3], "g") {
				heap <<= 10
			}
		}
	}
	return heap, more
}

// ClientPrefix starts the settings of the S3 client that repositories use.
const ClientPrefix = "s3.client.default."

// ClientEndpoint is the URL of the store that the nodes' own settings name, if they name one.
func ClientEndpoint(general upstream.General) string {
	settings := Meant(general.AdditionalConfig)
	endpoint := settings[ClientPrefix+"endpoint"]
	if endpoint == "" || strings.Contains(endpoint, "://") {
		return endpoint
	}
	return cmp.Or(settings[ClientPrefix+"protocol"], "https") + "://" + endpoint
}
