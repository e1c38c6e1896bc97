package hdfsio

import (
	"context"
	"errors"
	"io"

	"github.com/colinmarc/hdfs/v2"
)

var errChanged = errors.New("it became shorter while it was being read")

// Open reads a file from offset to its end, which must not come before the size it was listed with.
func (c *Client) Open(ctx context.Context, file Entry, offset int64) (io.ReadCloser, error) {
	r := &reader{ctx: ctx, client: c, entry: file, offset: offset}
	if err := r.open(); err != nil {
		return nil, err
	}
	return r, nil
}

// A reader only ever seeks in a freshly opened file: the client's Seek can land in
// the wrong block once anything has been read.
type reader struct {
	ctx      context.Context
	client   *Client
	entry    Entry
	file     *hdfs.FileReader
	offset   int64
	openedAt int64
}

func (r *reader) open() error {
	r.openedAt = r.offset
	return r.client.call(r.ctx, r.entry.Location, func(h *hdfs.Client) (err error) {
		file, err := h.Open(r.entry.Location.Path)
		switch {
		case err != nil:
			return err
		case ErasureCoded(file.Stat()):
			return ErrErasureCoded
		case file.Stat().Size() < r.entry.Size:
			return errChanged
		}
		// An empty read asks the NameNode for the blocks, and so checks the permission.
		if _, err := file.Read(nil); err != nil && err != io.EOF {
			return err
		}
		r.file = file
		_, err = file.Seek(r.offset, io.SeekStart)
		return err
	})
}

func (r *reader) Read(p []byte) (int, error) {
	for {
		if err := context.Cause(r.ctx); err != nil {
			return 0, err
		}
		n, err := r.file.Read(p)
		r.offset += int64(n)
		switch {
		case n > 0 || err == nil:
			return n, nil
		case err == io.EOF && r.offset >= r.entry.Size:
			return 0, io.EOF
		case err == io.EOF:
			return 0, r.client.explain(r.entry.Location, errChanged)
		case r.offset == r.openedAt:
			return 0, r.client.explain(r.entry.Location, err)
		}
		// Blocks move and their tokens expire during a long read, so ask for them again.
		_ = r.file.Close()
		if err := r.open(); err != nil {
			return 0, err
		}
	}
}

func (r *reader) Close() error { return r.file.Close() }
