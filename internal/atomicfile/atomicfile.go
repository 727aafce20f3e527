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
	var renames [][2]string
	defer func() {
		for _, names := range renames {
			_ = os.Remove(names[0]) // It is gone already, if it was renamed.
		}
	}()
	for _, file := range files {
		temporary, final, err := file.stage()
		if temporary != "" {
			renames = append(renames, [2]string{temporary, final})
		}
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		if err != nil {
			return fmt.Errorf("cannot write %s: %w", file.Name, err)
		}
	}
	for _, names := range renames {
		if err := os.Rename(names[0], names[1]); err != nil {
			return err
		}
	}
	return nil
}

// stage writes a temporary file, and returns its name and the one that it is to have.
func (f File) stage() (temporary, final string, err error) {
	old, err := os.Stat(f.Name)
	exists := err == nil
	switch {
	case exists && !old.Mode().IsRegular():
		return "", "", os.WriteFile(f.Name, f.Text, f.Mode)
	case exists:
		f.Mode = old.Mode().Perm()
		final, err = filepath.EvalSymlinks(f.Name)
	default:
		final = f.Name
		// Whoever may read the file may enter its folder.
		err = os.MkdirAll(filepath.Dir(final), f.Mode|(f.Mode&0o444)>>2)
	}
	if err != nil {
		return "", "", err
	}
	// An audit takes this name for clutter, should a crash leave it behind.
	temporary = filepath.Join(filepath.Dir(final), "._govverify-"+rand.Text())
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, f.Mode)
	if err != nil {
		return "", "", err
	}
	_, err = file.Write(f.Text)
	if err == nil && exists {
		err = file.Chmod(f.Mode)
	}
	return temporary, final, errors.Join(err, file.Close())
}
