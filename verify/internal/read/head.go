package read

import (
	"bytes"

	"github.com/govverify/govverify/verify/internal/read/benchfile"
)

// HeadSize is how much of a file's beginning decides its kind.
const HeadSize = sniffSize

// IsNoLog reports whether a file's first bytes show it to be anything but lines of JSON.
func IsNoLog(name string, head []byte) bool {
	// A crash may leave zeros at the beginning of a log.
	text := bytes.TrimLeft(head, "\x00 \t\r\n")
	isJSONLines := len(text) == 0 || bytes.HasPrefix(text, []byte(`{"`))
	return !isJSONLines || benchfile.IsResult(name, text) || benchfile.IsSuites(text) || beginsAsReport(text)
}
