package verify

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/govverify/govverify/verify/internal/explain/sample"
)

// WriteDemo saves a made-up lab in a new or empty folder. It scores 48 of 48, and
// one of its denied calls reached the tool.
func WriteDemo(dir string) error { return writeSample(dir, sample.New(sample.Bypassed)) }

// WriteIncidentDemo saves a made-up week of logs in a new or empty folder. For three
// days of it, one of three hosts forwards the calls that it denies.
func WriteIncidentDemo(dir string) error { return writeSample(dir, sample.Incident()) }

func writeSample(dir string, files sample.Lab) error {
	if entries, err := os.ReadDir(dir); len(entries) > 0 {
		return fmt.Errorf("%s is not empty; name a new folder", dir)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return files.Write(dir)
}
