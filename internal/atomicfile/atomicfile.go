// Package atomicfile writes files whole or not at all.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// A File is a name, and what it is to hold.
type File struct {
	Name string
	Text []byte
	// Mode is for a file that is new. One that is replaced keeps its own.
	Mode fs.FileMode
}

// Write replaces the files, once every one of them has been written in full beside its place.
// It makes their folders. A symbolic link is followed, and a device or a pipe is written to as it is.
func Write(files ...File) error {
	var batch Batch
	defer batch.Discard()
	for _, file := range files {
		err := file.stage(&batch)
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		if err != nil {
			return fmt.Errorf("cannot write %s: %w", file.Name, err)
		}
	}
	return batch.Commit()
}

func (f File) stage(batch *Batch) error {
	old, err := os.Stat(f.Name)
	exists := err == nil
	switch {
	case exists && !old.Mode().IsRegular():
		return os.WriteFile(f.Name, f.Text, f.Mode)
	case exists:
		f.Mode = old.Mode().Perm()
		f.Name, err = filepath.EvalSymlinks(f.Name)
	default:
		// Whoever may read the file may enter its folder.
		err = os.MkdirAll(filepath.Dir(f.Name), f.Mode|(f.Mode&0o444)>>2)
	}
	if err != nil {
		return err
	}
	return batch.Stage(f.Name, f.Mode, func(file *os.File) error {
		if _, err := file.Write(f.Text); err != nil || !exists {
			return err
		}
		return file.Chmod(f.Mode)
	})
}

// A Batch holds finished temporary files, so that a failure replaces nothing.
type Batch []staged

type staged struct{ temporary, final string }

// Stage fills a temporary file that is to take the place of whatever has a name.
func (b *Batch) Stage(name string, mode fs.FileMode, fill func(*os.File) error) error {
	// An audit takes this name for clutter, should a crash leave it behind.
	temporary := filepath.Join(filepath.Dir(name), "._govverify-"+rand.Text())
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	*b = append(*b, staged{temporary: temporary, final: name})
	return errors.Join(fill(file), file.Close())
}

// Commit gives the files their names, in order.
func (b *Batch) Commit() error {
	for _, f := range *b {
		if err := os.Rename(f.temporary, f.final); err != nil {
			return err
		}
	}
	return nil
}

// Discard removes the files that were not committed.
func (b *Batch) Discard() {
	for _, f := range *b {
		_ = os.Remove(f.temporary) // It is gone already, if it was committed.
	}
}
