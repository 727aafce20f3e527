//go:build unix

package logfile

import (
	"errors"
	"os"
	"syscall"
)

// tryLock takes a lock that ends when the file is closed, or the process dies.
func tryLock(file *os.File) error {
	err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return ErrInUse
	}
	return err
}
