// Package frame cuts decoded text into entries: lines, array elements and table rows.
//
// A Reader finds the framing by content, and joins the lines that a container runtime has
// split. Every byte that is not white space or punctuation ends up in an entry, so that
// nothing goes unread in silence. This is the only stage that sees a file in order; the
// chunks that it fills may be parsed in parallel.
package frame

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"regexp"
	"slices"
)

const (
	chunkSize    = 64 << 10
	chunkEntries = 4096
)

// Options say what is known of a text before it is read.
type Options struct {
	// Name is the file's, which may say that it is a table.
	Name string
	// IsDescribed says that the user has described the file's fields, so that any header will do.
	IsDescribed bool
	// TextOnly says that the file is no log: each line is Prose.
	TextOnly bool
}

// A Kind says what an entry may hold.
type Kind uint8

// The kinds of entry.
const (
	Content   Kind = iota // It may hold records.
	Prose                 // It holds none, as a table's title does.
	Broken                // It could not be cut out; its Cause says why.
	Remainder             // It is the rest of the text of a Broken entry, which has been counted.
)

// An Entry is one line, array element or table row in a Chunk.
type Entry struct {
	Kind Kind
	Line int
	// Nth orders the entries of one line.
	Nth uint64
	// Start and End bound the Entry's text in the chunk's Data.
	Start, End int
	Cause      string
}

// A Chunk is a run of entries, small enough to stay in the processor's cache.
// Data has some bytes to spare, which a search may read.
type Chunk struct {
	Data    []byte
	Entries []Entry
}

// Text returns the text of one of the chunk's entries.
func (c *Chunk) Text(e *Entry) []byte { return c.Data[e.Start:e.End] }

// Lines returns the first and last lines that the chunk's entries lie on.
func (c *Chunk) Lines() (first, last int) {
	first = c.Entries[0].Line
	for _, e := range c.Entries {
		first, last = min(first, e.Line), max(last, e.Line+bytes.Count(c.Data[e.Start:e.End], []byte("\n")))
	}
	return first, last
}

// A Reader cuts decoded text into chunks. It is not safe for concurrent use,
// but the chunks may be parsed in parallel.
type Reader struct {
	window window
	format string

	chunk   *Chunk
	last    Entry
	yield   func(struct{}) bool
	next    func() (struct{}, bool)
	stop    func()
	stopped bool
	parts   rejoiner
}

// NewReader starts on a text. The caller closes it.
func NewReader(text io.Reader, options Options) *Reader {
	r := &Reader{window: window{source: text, line: 1}}
	r.next, r.stop = iter.Pull(func(yield func(struct{}) bool) {
		r.yield = yield
		r.frame(options)
	})
	return r
}

// Next fills c, and reports whether there was anything left to put in it.
func (r *Reader) Next(c *Chunk) bool {
	if cap(c.Data) > 4*maxWhole {
		c.Data = nil
	}
	c.Data, c.Entries, r.chunk = c.Data[:0], c.Entries[:0], c
	r.next()
	c.Data = slices.Grow(c.Data, 64)
	return len(c.Entries) > 0
}

// Format names the framing that was found.
func (r *Reader) Format() string { return r.format }

// Err returns what kept the text from being read to its end.
func (r *Reader) Err() error {
	if errors.Is(r.window.err, io.EOF) {
		return nil
	}
	return r.window.err
}

// Close stops reading.
func (r *Reader) Close() { r.stop() }

func (r *Reader) frame(options Options) {
	r.window.more()
	if options.TextOnly {
		r.frameText()
		return
	}
	header, isTable := findHeader(r.window.rest, options)
	switch {
	case isTable:
		r.frameTable(header)
	case isBinary(r.window.rest):
		r.frameText()
	default:
		r.frameJSON()
	}
}

// isBinary knows a picture or a program, whose bytes may look like the start of
// a record by chance. It spares a log in which a crash has left zeros, and binary
// framing around records.
func isBinary(head []byte) bool {
	return bytes.IndexByte(head, 0) >= 0 && len(bytes.ToValidUTF8(head, nil)) < len(head)*49/50 && !NamesRequest(head)
}

func (r *Reader) frameText() {
	r.format = "text"
	for len(r.window.rest) > 0 || r.window.more() {
		r.copyLine(Prose)
	}
}

// copyLine emits the rest of the line, in pieces if it is very long.
func (r *Reader) copyLine(kind Kind) {
	for {
		text, whole := r.window.restOfLine(maxWhole)
		r.emit(kind, r.window.line, text)
		if whole {
			r.window.endLine(len(text))
			return
		}
		r.window.rest = r.window.rest[min(len(text), len(r.window.rest)):]
	}
}

func (r *Reader) emit(kind Kind, line int, text []byte) {
	r.add(Entry{Kind: kind, Line: line}, text)
}

// add puts an entry in the chunk, and hands the chunk over when it is full.
func (r *Reader) add(e Entry, text []byte) {
	if r.stopped {
		return
	}
	c := r.chunk
	if e.Line == r.last.Line {
		e.Nth = r.last.Nth + 1
	}
	e.Start, e.End = len(c.Data), len(c.Data)+len(text)
	c.Data, c.Entries, r.last = append(append(c.Data, text...), '\n'), append(c.Entries, e), e
	if len(c.Data) >= chunkSize || len(c.Entries) >= chunkEntries {
		r.handOver()
	}
}

// handOver returns the chunk to the caller of Next, and waits for the next one.
func (r *Reader) handOver() {
	if !r.yield(struct{}{}) {
		r.stopped, r.window.err = true, io.ErrClosedPipe
	}
}

// found names the framing, unless an earlier part of the text has.
func (r *Reader) found(format string) {
	if r.format == "" {
		r.format = format
	}
}

var quotedID = regexp.MustCompile(`(?i)["']request[_-]?id\\?["']\s*:`)

// NamesRequest finds the remains of a record: one whose head is cut off, or one
// that Python's repr or a logfmt writer has quoted in its own way.
func NamesRequest(text []byte) bool { return quotedID.Match(text) }
