// Package decode turns the bytes of a file into text.
package decode

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A Text is a file's content as UTF-8, with compression undone.
type Text struct {
	io.Reader
	// Layers names each compression that was undone.
	Layers []string

	release []func()
}

var errUnmarked = errors.New("it has a zero byte beside each letter, as UTF-16 has, and no byte-order mark; save it as UTF-8")

var unmarked = regexp.MustCompile(`^(?:(?:[\t-~]\x00){2}|(?:\x00[\t-~]){2})`)

// Stream undoes gzip, zstd and bzip2, an encoding that a byte-order mark names, and lines that
// end in a lone CR. The size of r bounds how far it may expand.
func Stream(r io.Reader, size int64) (*Text, error) {
	text, source, err := Decompress(r)
	if err != nil {
		return nil, err
	}
	if len(text.Layers) > 0 {
		source = bufio.NewReader(&expansionLimit{source: source, left: max(fileAllowance, size*fileExpansion)})
	}
	head, _ := source.Peek(4) // An error recurs on Read.
	if unmarked.Match(head) {
		text.Close()
		return nil, errUnmarked
	}
	// A text that begins in ASCII goes round the decoder, which would copy every byte of it.
	if len(head) > 0 && head[0] >= utf8.RuneSelf {
		source = bufio.NewReader(transform.NewReader(source, unicode.BOMOverride(transform.Nop)))
	}
	text.Reader = source
	if endsLinesInCR(source) {
		text.Reader = carriageReturns{source: source}
	}
	return text, nil
}

// All is Stream for a file that is held in memory, and whose text may have limit bytes.
func All(raw []byte, limit int64) ([]byte, error) {
	reader, err := Stream(bytes.NewReader(raw), int64(len(raw)))
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	text, err := io.ReadAll(io.LimitReader(reader, limit+1))
	if int64(len(text)) > limit {
		return nil, fmt.Errorf("it is larger than %d MiB", limit>>20)
	}
	return text, err
}

// Close releases the decoders, and leaves the source open.
func (t *Text) Close() {
	for _, release := range t.release {
		release()
	}
	t.release = nil
}

// endsLinesInCR reports whether the text begins with lines that end in a lone CR.
func endsLinesInCR(source *bufio.Reader) bool {
	head, _ := source.Peek(source.Size()) // An error recurs on Read.
	return !bytes.Contains(head, []byte("\n")) && bytes.Contains(bytes.TrimSuffix(head, []byte("\r")), []byte("\r"))
}

// carriageReturns turns each CR into a line feed.
type carriageReturns struct{ source io.Reader }

func (r carriageReturns) Read(p []byte) (int, error) {
	n, err := r.source.Read(p)
	for i, c := range p[:n] {
		if c == '\r' {
			p[i] = '\n'
		}
	}
	return n, err
}
