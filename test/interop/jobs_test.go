//go:build hadoop

package interop_test

import "example.com/mrgo/pkg/writable"

func jobValues() []writable.Writable { return nil }
