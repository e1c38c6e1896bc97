package input

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// LocalFiles lists a file, a folder or a glob, in order of name. A path that
// exists is never taken for a glob. As in Hadoop, names that start with _ or .
// are left out of folders and globs. Folders are read with their subfolders.
func LocalFiles(pattern string) ([]File, error) {
	_, err := os.Stat(pattern)
	if err == nil {
		return appendFiles(nil, pattern, nil)
	}
	if !strings.ContainsAny(pattern, "*?[{") {
		return nil, inputError(pattern, err)
	}
	matches, err := doublestar.FilepathGlob(pattern, doublestar.WithFailOnIOErrors())
	if err != nil {
		return nil, inputError(pattern, err)
	}
	base, _ := doublestar.SplitPattern(filepath.ToSlash(pattern))
	slices.Sort(matches)
	var files []File
	seen, matched := map[string]bool{}, false
	for _, match := range matches {
		below, _ := filepath.Rel(base, match)
		if below != "." && slices.ContainsFunc(strings.Split(filepath.ToSlash(below), "/"), Hidden) {
			continue
		}
		found, err := appendFiles(nil, match, nil)
		if err != nil {
			return nil, err
		}
		// ** matches a folder and the files in it.
		for _, file := range found {
			if !seen[file.Name] {
				files, seen[file.Name] = append(files, file), true
			}
		}
		matched = true
	}
	if !matched {
		return nil, fmt.Errorf("input %s matches no file", pattern)
	}
	return files, nil
}

// Hidden reports whether a file of this name is left out of folders and globs, as it is in Hadoop.
func Hidden(name string) bool { return strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".") }

func appendFiles(files []File, path string, parents []fs.FileInfo) ([]File, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, inputError(path, err)
	}
	if !info.IsDir() {
		return append(files, localFile(path, info)), nil
	}
	if slices.ContainsFunc(parents, func(parent fs.FileInfo) bool { return os.SameFile(parent, info) }) {
		return nil, fmt.Errorf("input %s is a link to a folder that holds it", path)
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, inputError(path, err)
	}
	for _, entry := range entries {
		if Hidden(entry.Name()) {
			continue
		}
		if files, err = appendFiles(files, filepath.Join(path, entry.Name()), append(parents, info)); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func localFile(path string, info fs.FileInfo) File {
	size := info.Size()
	if !info.Mode().IsRegular() {
		size = -1
	}
	return File{Name: path, Size: size, Open: func(offset int64) (io.ReadCloser, error) {
		file, err := os.Open(path)
		if err != nil {
			return nil, withoutPath(err)
		}
		if offset > 0 {
			if _, err := file.Seek(offset, io.SeekStart); err != nil {
				return nil, errors.Join(err, file.Close())
			}
		}
		return file, nil
	}}
}

func inputError(path string, err error) error {
	return fmt.Errorf("cannot read input %s: %w", path, withoutPath(err))
}

func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
