package decode

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"fmt"
	"io"

	"github.com/klauspost/compress/zstd"
)

// The limits on a compressed file. Logs shrink some 10 to 30 times.
const (
	maxLayers     = 3
	maxWindow     = 128 << 20
	fileExpansion = 2000
	fileAllowance = 1 << 30 // Any file may expand this far.
)

// Decompress undoes each layer of compression. The text has no Reader yet: its
// bytes come from the reader that is returned.
func Decompress(r io.Reader) (*Text, *bufio.Reader, error) {
	text := new(Text)
	for {
		source := bufio.NewReader(&stickyError{source: r})
		head, _ := source.Peek(10) // An error recurs on Read.
		layer := compression(head)
		if layer == "" {
			return text, source, nil
		}
		var err error
		r, err = text.addLayer(layer, source)
		if err != nil {
			text.Close()
			return nil, nil, err
		}
	}
}

// addLayer returns a reader that undoes one compression of source.
func (t *Text) addLayer(layer string, source io.Reader) (io.Reader, error) {
	if len(t.Layers) == maxLayers {
		return nil, fmt.Errorf("it is compressed more than %d times over", maxLayers)
	}
	t.Layers = append(t.Layers, layer)
	switch layer {
	case "gzip":
		return newGzipReader(source)
	case "bzip2":
		return bzip2.NewReader(source), nil
	case "zstd":
		decoder, err := zstd.NewReader(source, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
		if err != nil {
			return nil, err
		}
		t.release = append(t.release, decoder.Close)
		return decoder, nil
	}
	return nil, fmt.Errorf("it is compressed with %s, which is not read; use gzip or zstd", layer)
}

// compression names the format that a file begins like, if there is one.
func compression(head []byte) string {
	begins := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	switch {
	case begins("\x1f\x8b"):
		return "gzip"
	case begins("\x28\xb5\x2f\xfd"), begins("\x50\x2a\x4d\x18"): // The files of pzstd begin with a skippable frame.
		return "zstd"
	case begins("BZh") && bytes.HasSuffix(head, []byte("1AY&SY")):
		return "bzip2"
	case begins("\xfd7zXZ\x00"):
		return "xz"
	case begins("\x04\x22\x4d\x18"):
		return "lz4"
	}
	return ""
}

// stickyError repeats an error, which bufio's Peek would otherwise swallow.
type stickyError struct {
	source io.Reader
	err    error
}

func (r *stickyError) Read(p []byte) (n int, err error) {
	if r.err == nil {
		n, r.err = r.source.Read(p)
	}
	return n, r.err
}

// An expansionLimit fails once more than so many bytes have been read.
type expansionLimit struct {
	source io.Reader
	left   int64
}

func (r *expansionLimit) Read(p []byte) (int, error) {
	if r.left < 0 {
		return 0, fmt.Errorf("it expands to over %d GiB and over %d times its size", fileAllowance>>30, fileExpansion)
	}
	n, err := r.source.Read(p)
	r.left -= int64(n)
	return n, err
}
