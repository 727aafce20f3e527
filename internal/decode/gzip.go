package decode

import (
	"bufio"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
)

// A gzipReader reads one gzip member after another. Unlike the library's, it
// passes over the zeros with which a tape or a block store pads a file.
type gzipReader struct {
	source *bufio.Reader
	member *gzip.Reader
}

func newGzipReader(source io.Reader) (io.Reader, error) {
	r := &gzipReader{source: bufio.NewReaderSize(source, 64<<10), member: new(gzip.Reader)}
	return r, r.nextMember()
}

func (r *gzipReader) Read(p []byte) (int, error) {
	for {
		n, err := r.member.Read(p)
		if errors.Is(err, io.EOF) {
			err = r.nextMember()
		}
		if n > 0 || err != nil || len(p) == 0 {
			return n, err
		}
	}
}

// nextMember returns io.EOF if nothing but zeros is left.
func (r *gzipReader) nextMember() error {
	for {
		next, err := r.source.ReadByte()
		if err != nil {
			return err
		}
		if next != 0 {
			break
		}
	}
	_ = r.source.UnreadByte() // It cannot fail straight after ReadByte.
	err := r.member.Reset(r.source)
	r.member.Multistream(false)
	if errors.Is(err, io.EOF) { // The header is cut off.
		return io.ErrUnexpectedEOF
	}
	return err
}
