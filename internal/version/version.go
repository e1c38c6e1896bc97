// Package version holds the release number that the executables print.
package version

// Version is replaced in release builds, with -ldflags -X.
var Version = "0.1.0"
