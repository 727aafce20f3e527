// Package chain writes the chained lines of a witness's and a hook's log. Package ownlog is their format.
package chain

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"

	"github.com/govverify/govverify/internal/ownlog"
	"github.com/govverify/govverify/verify/logline"
)

// Line returns a witness's record as it stands in a log, without the newline.
func Line(r ownlog.Record) ([]byte, error) {
	r.Checksum = ""
	line, err := canonical(r)
	if err != nil || r.Kind != ownlog.Closing {
		return line, err
	}
	r.Checksum = Digest(line)
	return canonical(r)
}

// HookLine returns a hook's entry as it stands in a log, without the newline.
func HookLine(e ownlog.Entry) ([]byte, error) {
	e.Checksum = ""
	line, err := canonical(e)
	if err != nil {
		return nil, err
	}
	e.Checksum = Digest(line)
	return canonical(e)
}

func canonical[T ownlog.Record | ownlog.Entry](record T) ([]byte, error) {
	text, err := json.Marshal(record)
	if err != nil {
		return nil, fmt.Errorf("writing a line of the log: %w", err)
	}
	return logline.Canonical(text)
}

// Digest returns what the next record holds of a line.
func Digest(line []byte) string {
	sum := sha256.Sum256(line)
	return hex.EncodeToString(sum[:])
}
