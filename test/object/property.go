package object

import (
	"flag"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

var seed = sync.OnceFunc(func() {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		Check(flag.Set("rapid.seed", "1"))
	}
	Check(flag.Set("rapid.nofailfile", "true"))
})

// Property checks one that is seeded, unless -rapid.seed says otherwise.
func Property(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	seed()
	rapid.Check(t, property)
}
