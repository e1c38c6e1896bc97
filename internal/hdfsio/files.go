package hdfsio

import (
	"context"
	"errors"
	"io"

	"example.com/mrgo/internal/input"
)

// Files lists the file, folder or glob that an hdfs:// URI names, with the environment's
// configuration and user. The files can be opened until ctx is done.
func Files(ctx context.Context, uri string) ([]input.File, error) {
	conf, err := LoadConf()
	if err != nil {
		return nil, err
	}
	client, err := New(conf, "")
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, client.Close)
	matches, err := client.Match(ctx, client.Resolve(uri))
	if err != nil {
		return nil, err
	}
	var files []input.File
	for _, match := range matches {
		entries, err := client.List(ctx, match)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if entry.ErasureCoded {
				return nil, client.explain(entry.Location, ErrErasureCoded)
			}
			files = append(files, client.File(ctx, entry))
		}
	}
	return files, nil
}

// File returns an entry as a job's input. Its errors leave out the file's name, which the job adds.
func (c *Client) File(ctx context.Context, entry Entry) input.File {
	return input.File{Name: entry.Location.String(), Size: entry.Size, Open: func(offset int64) (io.ReadCloser, error) {
		file, err := c.Open(ctx, entry, offset)
		if err != nil {
			return nil, withoutLocation(err)
		}
		return namelessFile{file}, nil
	}}
}

type namelessFile struct{ io.ReadCloser }

func (f namelessFile) Read(p []byte) (int, error) {
	n, err := f.ReadCloser.Read(p)
	return n, withoutLocation(err)
}

func withoutLocation(err error) error {
	if failure, ok := errors.AsType[*Error](err); ok {
		return &Error{Cause: failure.Cause, Err: failure.Err}
	}
	return err
}
