package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/mrgo/pkg/mrtest"
)

func TestWeather(t *testing.T) {
	results := mrtest.Run(t, weather(), "Oslo,2024,21.5\nLima,2024,19\nOslo,2024,-12\n")
	assert.Equal(t, "Lima\t2024\t1\t19.0\t19.0\nOslo\t2024\t2\t-12.0\t21.5\n", results)
}
