package bundle

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/govverify/govverify/internal/scratch"
)

// spool copies a stream to the tree's scratch file, so that it can be read again. After an error,
// the section holds what came before it.
func (t *Tree) spool(ctx context.Context, r io.Reader) (*io.SectionReader, error) {
	start := t.scratch.Size()
	buffer := make([]byte, 64<<10)
	var err error
	for err == nil {
		var n int
		n, err = r.Read(buffer)
		_, writeErr := t.scratch.Append(buffer[:n])
		err = cmp.Or(writeErr, ctx.Err(), err)
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return io.NewSectionReader(&t.scratch, start, t.scratch.Size()-start), err
}

// isFatal tells an error of this machine's, or an interruption, from damaged evidence.
func isFatal(ctx context.Context, err error) bool {
	return errors.Is(err, scratch.ErrWrite) || ctx.Err() != nil
}
