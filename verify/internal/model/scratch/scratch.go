// Package scratch holds on disk what does not fit in memory.
package scratch

import (
	"errors"
	"fmt"
	"os"
)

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
		const format = "cannot write a scratch file in %s: %w; make room there, or point TMPDIR elsewhere"
		return 0, fmt.Errorf(format, os.TempDir(), pathErr.Err)
	}
	f.size += int64(len(p))
	return f.size - int64(len(p)), err
}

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
