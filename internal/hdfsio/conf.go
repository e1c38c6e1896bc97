// Package hdfsio reads and writes HDFS through github.com/colinmarc/hdfs, adding
// what that client leaves to its caller: timeouts, retries, the finer points of
// Hadoop's configuration, and errors that name their cause.
package hdfsio

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// Conf holds Hadoop settings as the site's files state them. Hadoop's built-in
// defaults are not in it, so a key that is present was chosen by someone.
type Conf map[string]string

const (
	maxIncludeDepth = 10
	maxExpansions   = 20 // as in org.apache.hadoop.conf.Configuration
)

// Homes returns the folders that may hold the user's Hadoop installation, the likeliest first.
func Homes() []string {
	var homes []string
	if home := os.Getenv("HADOOP_HOME"); home != "" {
		homes = append(homes, home)
	}
	if command, err := exec.LookPath("hadoop"); err == nil {
		if command, err = filepath.EvalSymlinks(command); err == nil {
			homes = append(homes, filepath.Dir(filepath.Dir(command)))
		}
	}
	return homes
}

// LoadConf reads the site files from HADOOP_CONF_DIR or, without it, from the first
// of the usual folders that has any. Finding none is not an error.
func LoadConf() (Conf, error) {
	if dir := os.Getenv("HADOOP_CONF_DIR"); dir != "" {
		return loadDir(dir)
	}
	var dirs []string
	for _, home := range Homes() {
		dirs = append(dirs, filepath.Join(home, "etc", "hadoop"), filepath.Join(home, "conf"))
	}
	for _, dir := range append(dirs, "/etc/hadoop/conf") {
		if conf, err := loadDir(dir); err != nil || len(conf) > 0 {
			return conf, err
		}
	}
	return Conf{}, nil
}

// loadDir stands in for the client's loader, which knows neither XInclude nor yarn-site.xml.
func loadDir(dir string) (Conf, error) {
	conf := Conf{}
	for _, name := range []string{"core", "hdfs", "yarn", "mapred"} {
		if err := conf.loadFile(filepath.Join(dir, name+"-site.xml"), 0); err != nil {
			return nil, fmt.Errorf("reading Hadoop's configuration: %w", err)
		}
	}
	return conf, nil
}

type confElement struct {
	XMLName  xml.Name
	Href     string        `xml:"href,attr"`
	Name     string        `xml:"name"`
	Value    string        `xml:"value"`
	Children []confElement `xml:",any"`
}

func (c Conf) loadFile(name string, depth int) error {
	if depth > maxIncludeDepth {
		return fmt.Errorf("%s: includes are nested more than %d deep", name, maxIncludeDepth)
	}
	data, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	var root confElement
	decoder := xml.NewDecoder(bytes.NewReader(bytes.ToValidUTF8(data, []byte("?"))))
	// Addresses and sizes are ASCII under any declared encoding.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	if err := decoder.Decode(&root); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return c.add(root, filepath.Dir(name), depth)
}

func (c Conf) add(element confElement, dir string, depth int) error {
	switch element.XMLName.Local {
	case "property":
		if value := strings.TrimSpace(element.Value); value != "" {
			c[strings.TrimSpace(element.Name)] = value
		}
	case "include":
		name := filepath.FromSlash(strings.TrimPrefix(strings.TrimPrefix(element.Href, "file://"), "file:"))
		if !filepath.IsAbs(name) {
			name = filepath.Join(dir, name)
		}
		return c.loadFile(name, depth+1)
	case "configuration":
		for _, child := range element.Children {
			if err := c.add(child, dir, depth); err != nil {
				return err
			}
		}
	}
	return nil
}

var variable = regexp.MustCompile(`\$\{[^${} ]+\}`)

// Get returns a setting with ${key}, ${user.name} and ${env.NAME} replaced, as Hadoop
// does, or "" if it is not set. Unknown variables stay as they are.
func (c Conf) Get(key string) string {
	value := c[key]
	for range maxExpansions {
		place := variable.FindStringIndex(value)
		if place == nil {
			break
		}
		replacement, known := c.lookup(value[place[0]+2 : place[1]-1])
		if !known {
			break
		}
		value = value[:place[0]] + replacement + value[place[1]:]
	}
	return value
}

func (c Conf) lookup(name string) (string, bool) {
	if name == "user.name" {
		return systemUser(), true
	}
	if env, ok := strings.CutPrefix(name, "env."); ok {
		env, fallback, hasFallback := strings.Cut(env, "-")
		env, emptyIsUnset := strings.CutSuffix(env, ":")
		if value, set := os.LookupEnv(env); set && (value != "" || !emptyIsUnset) {
			return value, true
		}
		return fallback, hasFallback
	}
	value, known := c[name]
	return value, known
}

// Int returns a whole-number setting, which may end in a binary multiple such as
// k, m or g, or fallback if it is absent, malformed or not positive.
func (c Conf) Int(key string, fallback int64) int64 {
	text, shift := strings.ToLower(c.Get(key)), 0
	if text == "" {
		return fallback
	}
	if unit := strings.IndexByte("kmgt", text[len(text)-1]); unit >= 0 {
		text, shift = text[:len(text)-1], 10*(unit+1)
	}
	n, err := strconv.ParseInt(text, 10, 64-shift)
	if err != nil || n <= 0 {
		return fallback
	}
	return n << shift
}

// Client returns the settings that an HDFS client needs, with their variables replaced.
func (c Conf) Client() Conf {
	client := Conf{}
	for key := range c {
		for _, prefix := range []string{"dfs.", "fs.default", "fs.permissions.", "hadoop.security.authentication"} {
			if strings.HasPrefix(key, prefix) {
				client[key] = c.Get(key)
			}
		}
	}
	return client
}

func (c Conf) umask() fs.FileMode {
	mask, err := strconv.ParseUint(c.Get("fs.permissions.umask-mode"), 8, 9)
	if err != nil {
		return 0o022
	}
	return fs.FileMode(mask)
}
