//go:build unix

// Package release_test checks the two ways to install mrgo.
package release_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/mrgo/internal/hadooptest"
)

func TestGoInstall(t *testing.T) {
	bin := t.TempDir()
	install := hadooptest.Command(t, "go", "install", "./cmd/...")
	install.Dir = hadooptest.Path(t, ".")
	install.Env = append(os.Environ(), "GOBIN="+bin)
	hadooptest.Output(t, install).Succeeded(t)

	assertRunsStudentJob(t, bin, hadooptest.Path(t, "data/writable/students.txt"))
}

func TestArchive(t *testing.T) {
	const version = "9.8.7-test"
	dist := t.TempDir()
	release := hadooptest.Command(t, hadooptest.Path(t, "scripts/release.sh"), version, runtime.GOOS+"/"+runtime.GOARCH)
	release.Env = append(os.Environ(), "MRGO_DIST="+dist)
	hadooptest.Output(t, release).Succeeded(t)

	home := filepath.Join(dist, fmt.Sprintf("mrgo-%s-%s-%s", version, runtime.GOOS, runtime.GOARCH))
	hadooptest.Run(t, "tar", "-C", dist, "-xzf", home+".tar.gz").Succeeded(t)

	assertRunsStudentJob(t, filepath.Join(home, "bin"), filepath.Join(home, "data/writable/students.txt"))
	for _, program := range []string{"mrgo", "student-mapper", "student-reducer", "traffic-mapper", "traffic-reducer"} {
		assert.Contains(t, hadooptest.Run(t, filepath.Join(home, "bin", program), "--version").Succeeded(t), version)
	}
	assert.FileExists(t, filepath.Join(home, "LICENSE"))
	assert.FileExists(t, filepath.Join(home, "licenses/github.com/spf13/cobra/LICENSE.txt"))
	assert.FileExists(t, filepath.Join(dist, "SHA256SUMS"))
}

// assertRunsStudentJob runs the programs in bin from an empty folder.
func assertRunsStudentJob(t *testing.T, bin, sample string) {
	t.Helper()
	for _, script := range []string{
		`mrgo run student "$1"`,
		`cat "$1" | student-mapper | sort | student-reducer`,
	} {
		shell := hadooptest.Command(t, "sh", "-c", script, "sh", sample)
		shell.Dir = t.TempDir()
		shell.Env = []string{"PATH=" + bin + ":/usr/bin:/bin"}
		assert.Equal(t, "平均身高\t171.32\n学生人数\t5\n", hadooptest.Output(t, shell).Succeeded(t), script)
	}
}
