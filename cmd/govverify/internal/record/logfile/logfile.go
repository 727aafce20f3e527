// Package logfile appends whole lines to a log that other processes may want too.
//
// A line is in the file when Append returns, and so outlives a killed process.
// A line that could not be written whole is taken out again.
package logfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// ErrInUse says that another process holds the log.
var ErrInUse = errors.New("another process is writing to it")

// A File is a log that this process alone holds. It is not safe for concurrent use.
type File struct {
	file *os.File
	// opened is what the file was when it was opened, and size is the least that it should hold by now.
	opened os.FileInfo
	size   int64
	// isTorn says that the file ends inside a line.
	isTorn bool
}

// Resolve returns path or, if that names a folder, the file of the given name in it.
func Resolve(path, name string) string {
	info, err := os.Stat(path)
	isFolder := err == nil && info.IsDir()
	if isFolder || strings.HasSuffix(filepath.ToSlash(path), "/") {
		return filepath.Join(path, name)
	}
	return path
}

// Open makes a log and its folder if need be, and waits for some time for other processes to let go of it.
func Open(path string, patience time.Duration) (*File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	log := &File{file: file}
	if err := log.acquire(patience); err != nil {
		file.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return log, nil
}

func (f *File) acquire(patience time.Duration) error {
	deadline := time.Now().Add(patience)
	err := tryLock(f.file)
	for errors.Is(err, ErrInUse) && time.Now().Before(deadline) {
		time.Sleep(time.Millisecond)
		err = tryLock(f.file)
	}
	if err != nil {
		return err
	}
	f.opened, err = f.file.Stat()
	if err != nil {
		return err
	}
	f.size = f.opened.Size()
	last, err := f.Tail(1)
	f.isTorn = len(last) > 0 && !bytes.Equal(last, []byte("\n"))
	return err
}

// IsInPlace reports whether the log's name still leads to this file, and nothing was cut from it.
func (f *File) IsInPlace() bool {
	if !f.opened.Mode().IsRegular() {
		return true
	}
	named, err := os.Stat(f.file.Name())
	return err == nil && os.SameFile(named, f.opened) && named.Size() >= f.size
}

// Contents returns a reader of the whole file.
func (f *File) Contents() io.Reader { return io.NewSectionReader(f.file, 0, f.size) }

// Tail returns the last bytes of the file, up to limit.
func (f *File) Tail(limit int64) ([]byte, error) {
	info, err := f.file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return nil, err
	}
	size := min(limit, info.Size())
	return io.ReadAll(io.NewSectionReader(f.file, info.Size()-size, size))
}

// Append writes a line and its newline.
func (f *File) Append(line []byte) error {
	text := make([]byte, 0, len(line)+2)
	if f.isTorn {
		text = append(text, '\n')
	}
	text = append(append(text, line...), '\n')
	written, err := f.file.Write(text)
	switch {
	case err == nil:
		f.isTorn = false
		f.size += int64(written)
	case written > 0 && !f.takeBack(written):
		f.isTorn = true
	}
	return err
}

// takeBack cuts the last bytes off the file, and reports whether it could.
func (f *File) takeBack(size int) bool {
	info, err := f.file.Stat()
	return err == nil && f.file.Truncate(info.Size()-int64(size)) == nil
}

// Sync makes the lines outlive a loss of power too.
func (f *File) Sync() error {
	if !f.opened.Mode().IsRegular() {
		return nil
	}
	return f.file.Sync()
}

// Close lets go of the log.
func (f *File) Close() error {
	return f.file.Close()
}
