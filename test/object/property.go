package object

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// Property checks one that is seeded, unless -rapid.seed says otherwise.
func Property(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		Check(flag.Set("rapid.seed", "1"))
	}
	Check(flag.Set("rapid.nofailfile", "true"))
	rapid.Check(t, property)
}
