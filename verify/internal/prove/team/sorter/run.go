package sorter

import (
	"encoding/binary"
	"io"
	"slices"

	"github.com/govverify/govverify/internal/scratch"
)

const (
	// blockSize is how much of a run is read or written at a time.
	blockSize = 64 << 10
	// headSize is that of an item's key and length, which stand before its bytes in a run.
	headSize = 20
)

// A run is a stretch of a scratch file that holds items in order.
type run struct {
	scratch     *scratch.File
	start, size int64
}

// A runWriter appends one run to a scratch file that nothing else writes to meanwhile.
type runWriter struct {
	run
	block []byte
}

func newRunWriter(file *scratch.File) *runWriter {
	return &runWriter{run: run{scratch: file, start: file.Size()}}
}

func (w *runWriter) add(key Key, item []byte) error {
	w.block = binary.LittleEndian.AppendUint64(w.block, key.Major)
	w.block = binary.LittleEndian.AppendUint64(w.block, key.Minor)
	w.block = binary.LittleEndian.AppendUint32(w.block, uint32(len(item)))
	w.block = append(w.block, item...)
	if len(w.block) < blockSize {
		return nil
	}
	return w.flush()
}

func (w *runWriter) flush() error {
	_, err := w.scratch.Append(w.block)
	w.size += int64(len(w.block))
	w.block = w.block[:0]
	return err
}

// A cursor steps through items that are in order. It returns the next item, whose bytes are valid until
// the next call, or io.EOF.
type cursor func() (Key, []byte, error)

// held returns a cursor of the sorted items that a writer still holds in memory.
func (w *Writer) held() cursor {
	left := w.entries
	return func() (Key, []byte, error) {
		if len(left) == 0 {
			return Key{}, nil, io.EOF
		}
		e := left[0]
		left = left[1:]
		return e.key, w.item(e), nil
	}
}

// A runCursor reads a run. It hands out parts of its block, so that no item is copied.
type runCursor struct {
	file   *io.SectionReader
	block  []byte
	unread []byte
}

func cursorsOf(runs []run) []cursor {
	var cursors []cursor
	for _, r := range runs {
		c := &runCursor{file: io.NewSectionReader(r.scratch, r.start, r.size)}
		cursors = append(cursors, c.next)
	}
	return cursors
}

func (c *runCursor) next() (Key, []byte, error) {
	head, err := c.take(headSize)
	if err != nil {
		return Key{}, nil, err
	}
	key := Key{Major: binary.LittleEndian.Uint64(head), Minor: binary.LittleEndian.Uint64(head[8:])}
	item, err := c.take(int(binary.LittleEndian.Uint32(head[16:])))
	return key, item, err
}

// take returns the next n bytes of the run.
func (c *runCursor) take(n int) ([]byte, error) {
	if len(c.unread) < n {
		c.block = slices.Grow(append(c.block[:0], c.unread...), max(n, blockSize)-len(c.unread))
		kept := len(c.block)
		read, err := io.ReadAtLeast(c.file, c.block[kept:cap(c.block)], n-kept)
		if err != nil {
			return nil, err
		}
		c.unread = c.block[:kept+read]
	}
	taken := c.unread[:n]
	c.unread = c.unread[n:]
	return taken, nil
}
