package frame

import (
	"bytes"
	"io"

	"github.com/govverify/govverify/verify/internal/read/jsonscan"
)

const (
	readSize = 64 << 10
	// MaxEntry is the size of the largest entry.
	MaxEntry = 64 << 20
	// An object larger than this is taken apart, in case it wraps many records.
	maxWhole = 1 << 20
)

// A window shows the unread part of a stream, and knows its line number.
type window struct {
	source io.Reader
	buffer []byte
	rest   []byte // the unread part of buffer
	line   int
	err    error // io.EOF, at a proper end
}

// more widens the window, and reports whether there was anything to add.
func (w *window) more() bool {
	if w.err != nil {
		return false
	}
	kept := len(w.rest)
	size := kept + max(readSize, min(kept, MaxEntry-kept))
	if size > len(w.buffer) || len(w.buffer) > maxWhole && size < maxWhole {
		w.buffer = make([]byte, size+readSize/8)
	}
	w.rest = w.moveInto(w.buffer[:size])
	return len(w.rest) > kept
}

// moveInto fills a buffer with the unread text, and then with more from the source. It returns the part that it filled.
func (w *window) moveInto(buffer []byte) []byte {
	end := copy(buffer, w.rest)
	for end < len(buffer) && w.err == nil {
		var n int
		n, w.err = w.source.Read(buffer[end:])
		end += n
	}
	return buffer[:end]
}

// putBack makes a copy of a text the unread part.
func (w *window) putBack(text []byte) {
	w.rest = w.buffer[:0]
	w.rest = append(w.rest, text...)
}

func (w *window) skip(n int) {
	w.line += bytes.Count(w.rest[:n], []byte("\n"))
	w.rest = w.rest[n:]
}

// peek skips white space and returns the next byte, or 0 at the end.
func (w *window) peek() byte {
	for {
		w.skip(jsonscan.Space(w.rest, 0))
		if len(w.rest) > 0 {
			return w.rest[0]
		} else if !w.more() {
			return 0
		}
	}
}

// restOfLine returns the text up to the line's end, or as much as limit allows.
func (w *window) restOfLine(limit int) (text []byte, whole bool) {
	for searched := 0; ; {
		at := bytes.IndexByte(w.rest[searched:], '\n')
		if at >= 0 {
			return w.rest[:min(searched+at, limit)], searched+at <= limit
		}
		searched = len(w.rest)
		if searched > limit {
			return w.rest[:limit], false
		} else if !w.more() {
			return w.rest, true
		}
	}
}

// endLine moves past n bytes and the line feed after them.
func (w *window) endLine(n int) {
	w.rest = w.rest[min(n+1, len(w.rest)):]
	w.line++
}

// value scans the JSON value at the start. One over limit counts as cut off.
func (w *window) value(limit int) (int, jsonscan.Fault) {
	for {
		end, fault := jsonscan.Value(w.rest[:min(len(w.rest), limit)], 0)
		// A number that touches the window's edge may go on.
		if end < len(w.rest) || end >= limit || fault != jsonscan.Short && fault != jsonscan.None || !w.more() {
			return end, fault
		}
	}
}
