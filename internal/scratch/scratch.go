// Package scratch holds on disk what does not fit in memory.
package scratch

import (
	"errors"
	"fmt"
	"os"
)

// ErrWrite is the fault of this machine, and not of the evidence.
var ErrWrite = errors.New("cannot write a scratch file")

// A File is a private temporary file that only grows. It is created by the first Append.
// Where the system allows, it has no name, so that no crash leaves it behind.
type File struct {
	file    *os.File
	hasName bool
	size    int64
}

// Append writes p at the end, and returns where it went. It serves one goroutine at a time.
func (f *File) Append(p []byte) (offset int64, err error) {
	if f.file == nil {
		f.file, err = os.CreateTemp("", "govverify-*")
		f.hasName = err == nil && os.Remove(f.file.Name()) != nil
	}
	if err == nil {
		_, err = f.file.Write(p)
	}
	if pathErr, ok := errors.AsType[*os.PathError](err); ok {
		return 0, fmt.Errorf("%w in %s: %w; make room there, or point TMPDIR elsewhere", ErrWrite, os.TempDir(), pathErr.Err)
	}
	f.size += int64(len(p))
	return f.size - int64(len(p)), err
}

// Write is Append as an io.Writer.
func (f *File) Write(p []byte) (int, error) {
	if _, err := f.Append(p); err != nil {
		return 0, err
	}
	return len(p), nil
}

// Size returns the number of bytes that were appended.
func (f *File) Size() int64 { return f.size }

// ReadAt implements io.ReaderAt.
func (f *File) ReadAt(p []byte, offset int64) (int, error) { return f.file.ReadAt(p, offset) }

// Close removes the file.
func (f *File) Close() (err error) {
	if f.file != nil {
		err = f.file.Close()
	}
	if f.hasName {
		err = errors.Join(err, os.Remove(f.file.Name()))
	}
	*f = File{}
	return err
}
