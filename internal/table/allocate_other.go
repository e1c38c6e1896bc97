//go:build !linux

package table

func allocate[T any](n int) []T { return make([]T, n) }
