package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/colinmarc/hdfs/v2"
)

const (
	hdfsFolder = "/tmp/mrgo-benchmark"
	hdfsOutput = hdfsFolder + "/output"

	// masterLingers is how long an application master keeps its container after its job ends.
	masterLingers = 7 * time.Second
)

var oneRow = input{name: "traffic-one-row", size: 1, appendRow: traffic(1, below)}

func (b *bench) yarnRows(large, many input) []row {
	ourBaseline := b.submit(oneRow)
	var defaults, matched, settings []row
	for _, c := range []struct {
		in                 input
		overPlain, overAll float64
	}{{large, 12, 3}, {many, 3, 2}, {samples["traffic"], 2, 0}} {
		in, ours := c.in, b.submit(c.in)
		plain := b.java(in, in, "plain", hadoopDefaults)
		defaults = append(defaults, versus("yarn/defaults/"+in.name, in.title, ours, plain, target{speedup: c.overPlain}))
		if c.overAll == 0 {
			settings = append(settings, versus("yarn/settings/"+in.name, in.title, b.java(in, in, "plain", mrgosTasks), plain, target{}))
			continue
		}
		plainTuned, perCoreBaseline := b.java(in, in, "plain", taskPerCore), b.java(oneRow, in, "tuned", taskPerCore)
		settings = append(settings, versus("yarn/settings/"+in.name, in.title, plainTuned, plain, target{}))
		matched = append(matched, row{"yarn/matched/" + in.name, in.title, entry{ours, ourBaseline}, []entry{
			{b.java(in, in, "tuned", mrgosTasks), b.java(oneRow, in, "tuned", mrgosTasks)},
			{b.java(in, in, "tuned", taskPerCore), perCoreBaseline},
			{b.java(in, in, "combiner", taskPerCore), perCoreBaseline},
			{plainTuned, perCoreBaseline},
		}, target{speedup: c.overAll}})
	}
	return slices.Concat(defaults, matched, settings)
}

func submitArguments(input string, flags ...string) []string {
	return append([]string{"submit", "traffic", "hdfs://" + input, "-o", hdfsOutput}, flags...)
}

func (b *bench) submit(in input) *trial {
	return b.onCluster("yarn/"+in.name+"/mrgo", "mrgo", b.runs, in, func(_ *hdfs.Client, input string) (*exec.Cmd, error) {
		return b.command(b.executable("mrgo"), submitArguments(input)...), nil
	})
}

// java returns a trial of the Java job on in, with the settings that it would get for planned.
func (b *bench) java(in, planned input, form string, s setup) *trial {
	name := fmt.Sprintf("yarn/%s/java-%s-%s", planned.name, form, s.name)
	if in.name != planned.name {
		name += "-one-row"
	}
	return b.onCluster(name, "Java "+form+", "+s.label, b.slowRuns, in, func(client *hdfs.Client, input string) (*exec.Cmd, error) {
		oracle, err := oracleJar()
		if err != nil {
			return nil, err
		}
		settings, err := b.javaSettings(client, planned, s)
		if err != nil {
			return nil, err
		}
		args := []string{"jar", oracle, "traffic", "-D", "mrgo.form=" + form}
		for _, setting := range settings {
			args = append(args, "-D", setting)
		}
		cmd := b.command("hadoop", append(args, input, hdfsOutput)...)
		if s != hadoopDefaults {
			cmd.Env = append(cmd.Env, "HADOOP_CLIENT_OPTS="+quickClient)
		}
		return cmd, nil
	})
}

func oracleJar() (string, error) {
	if jar := os.Getenv("MRGO_ORACLE_JAR"); jar != "" {
		return jar, nil
	}
	return "", errors.New(`MRGO_ORACLE_JAR is not set: run scripts/test-cluster.sh start, then eval "$(scripts/test-cluster.sh env)"`)
}

// onCluster returns a trial of a command that reads an HDFS file and writes hdfsOutput.
func (b *bench) onCluster(name, label string, runs int, in input, command func(*hdfs.Client, string) (*exec.Cmd, error)) *trial {
	return &trial{name: name, label: label, runs: runs, answer: "traffic on YARN on " + in.name, run: func() (_ sample, err error) {
		if _, err := oracleJar(); err != nil { // a sign that the environment names the test cluster
			return sample{}, err
		}
		client, err := hdfs.New("")
		if err != nil {
			return sample{}, err
		}
		defer func() { err = errors.Join(err, client.RemoveAll(hdfsOutput), client.Close()) }()
		input, err := b.upload(client, in)
		if err = errors.Join(err, client.RemoveAll(hdfsOutput)); err != nil {
			return sample{}, err
		}
		cmd, err := command(client, input)
		if err != nil {
			return sample{}, err
		}
		if err := warm(client.Open(input)); err != nil {
			return sample{}, err
		}
		time.Sleep(time.Until(b.clusterIdles))
		s, err := timed(cmd)
		if b.clusterIdles = time.Now().Add(masterLingers); err != nil {
			return sample{}, err
		}
		s.peak = 0 // the client's memory says nothing about the job's
		s.digest, err = digestParts(client)
		return s, err
	}}
}

// upload returns the input's path in HDFS, putting it there if need be.
func (b *bench) upload(client *hdfs.Client, in input) (string, error) {
	local, err := b.path(in)
	if err != nil {
		return "", err
	}
	remote := path.Join(hdfsFolder, filepath.Base(local))
	if _, err := client.Stat(remote); !errors.Is(err, fs.ErrNotExist) {
		return remote, err
	}
	log.Printf("uploading %s", remote)
	if err := client.MkdirAll(hdfsFolder, 0o755); err != nil {
		return "", err
	}
	_, err = timed(b.shell(`hadoop fs -put - "$2.new" <"$1" && hadoop fs -mv "$2.new" "$2" && sync`, local, remote))
	return remote, errors.Join(err, client.RemoveAll(remote+".new"))
}

func digestParts(client *hdfs.Client) (string, error) {
	files, err := client.ReadDir(hdfsOutput)
	if err != nil {
		return "", err
	}
	var parts []io.Reader
	for _, file := range files {
		if strings.HasPrefix(file.Name(), "part-") {
			part, err := client.Open(path.Join(hdfsOutput, file.Name()))
			if err != nil {
				return "", err
			}
			defer func() { _ = part.Close() }()
			parts = append(parts, part)
		}
	}
	return digest(io.MultiReader(parts...), true)
}
