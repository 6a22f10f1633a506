package model

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"
)

// ZoneVariable holds the zone of a node's host.
const ZoneVariable = "POD_TOPOLOGY_ZONE"

// Under reports whether a setting's name is one of some names, or below one.
func Under(key string, parents ...string) bool {
	return slices.ContainsFunc(parents, func(parent string) bool {
		rest, found := strings.CutPrefix(key, parent)
		return found && (rest == "" || rest[0] == '.')
	})
}

// ASCIIJSON is also YAML, which allows fewer characters than JSON to stand unescaped.
func ASCIIJSON(value any) string {
	var text strings.Builder
	for _, unit := range utf16.Encode([]rune(JSON(value))) {
		if unit < 0x7f {
			text.WriteRune(rune(unit))
		} else {
			fmt.Fprintf(&text, `\u%04x`, unit)
		}
	}
	return text.String()
}

// MmapSetting is off below Pod Security privileged, since nothing then raises the kernel's limit.
const MmapSetting = "node.store.allow_mmap"
