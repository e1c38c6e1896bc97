package wire

import (
	"fmt"
	"strconv"
)

// Seal counts records and adds up their checks.
type Seal struct{ Count, Sum uint64 }

// Add counts one record.
func (s *Seal) Add(check uint32) { s.Count, s.Sum = s.Count+1, s.Sum+uint64(check) }

// Merge adds another seal.
func (s *Seal) Merge(other Seal) { s.Count, s.Sum = s.Count+other.Count, s.Sum+other.Sum }

// Begin returns the marker that a mapper writes before it reads anything.
func Begin(job string) []byte { return fmt.Appendf(nil, "%sbegin %d %s\n", MarkerPrefix, Version, job) }

// End returns the marker that follows a mapper's last record.
func End(s Seal) []byte { return fmt.Appendf(nil, "%send %d %x\n", MarkerPrefix, s.Count, s.Sum) }

// Failed returns the marker of a mapper that has failed.
func Failed(err error) []byte {
	return fmt.Appendf(nil, "%sfailed %s\n", MarkerPrefix, strconv.Quote(err.Error()))
}
