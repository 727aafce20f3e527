package bundle

import (
	"bytes"
	"encoding/hex"
	"errors"
	"hash"
	"io"
	"io/fs"
	"os"
)

// errChanged is the error of reading a file that has been cut, replaced or
// rewritten since it was listed or last read.
var errChanged = errors.New("it changed while it was being read")

// A hashingReader gives its file a digest when it reaches the end.
type hashingReader struct {
	io.ReadCloser
	file *File
	sum  hash.Hash
}

func (r *hashingReader) Read(p []byte) (int, error) {
	n, err := r.ReadCloser.Read(p)
	r.sum.Write(p[:n])
	if err == io.EOF {
		digest := hex.EncodeToString(r.sum.Sum(nil))
		if r.file.digest != "" && r.file.digest != digest {
			err = errChanged
		} else {
			r.file.digest = digest
		}
	}
	r.file.hasChanged = r.file.hasChanged || errors.Is(err, errChanged)
	return n, withoutPath(err)
}

// comparedSize is how much of a file's beginning is read again at its end.
const comparedSize = 512

// A diskReader reads a file that a writer may have open. The file may grow, as
// a live log does, but it must not be rotated away or truncated.
type diskReader struct {
	file       *os.File
	listedSize int64
	read       int64
	beginning  []byte
}

// openListed opens the file that was listed with this info.
func openListed(path string, listed fs.FileInfo) (io.ReadCloser, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errChanged
	}
	if err != nil {
		return nil, err
	}
	now, err := file.Stat()
	if err == nil && !os.SameFile(now, listed) {
		err = errChanged
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &diskReader{file: file, listedSize: listed.Size()}, nil
}

func (r *diskReader) Read(p []byte) (int, error) {
	n, err := r.file.Read(p)
	r.read += int64(n)
	r.beginning = append(r.beginning, p[:min(n, comparedSize-len(r.beginning))]...)
	if err == io.EOF && r.wasTruncated() {
		return n, errChanged
	}
	return n, err
}

// wasTruncated also knows a file that has since grown back, by its new beginning.
func (r *diskReader) wasTruncated() bool {
	again := make([]byte, len(r.beginning))
	_, err := r.file.ReadAt(again, 0)
	return r.read < r.listedSize || err != nil || !bytes.Equal(again, r.beginning)
}

func (r *diskReader) Close() error { return r.file.Close() }
