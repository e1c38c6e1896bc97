// Package seeded makes property-based tests repeatable.
package seeded

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// Check is rapid.Check with a fixed seed, unless -rapid.seed gives another.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		_ = seed.Set("1")
	}
	_ = flag.Set("rapid.nofailfile", "true")
	rapid.Check(t, property)
}
