package hashchain

import (
	"bytes"
	"crypto/sha256"
	"slices"

	"github.com/govverify/govverify/internal/ownlog"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
)

// listKeys hold an object or a list, which a table has as text.
var listKeys = []string{"arguments", "other_hashes", "tools"}

// fitsOwnDigest reports whether a line holds the digest of the rest of it.
func fitsOwnDigest(o jsonscan.Scanned, isShipped bool) bool {
	return parseDigest(o.Get(ownlog.ChecksumKey)) == sha256.Sum256(restore(o, isShipped, ownlog.ChecksumKey))
}

// restore returns a line as it was written, less one key, however it has been saved since.
func restore(o jsonscan.Scanned, isShipped bool, without string) []byte {
	line := []byte("{")
	for _, m := range o.Members {
		key, value := m.Key(o.Text), m.Value(o.Text)
		// A table has a null in each column that a row lacks.
		if string(value) == "null" || len(key) > 0 && string(key) == without || isShipped && !HasKey(o, key) {
			continue
		}
		if slices.Contains(listKeys, string(key)) {
			value = jsonscan.Embedded(value)
		}
		line = append(append(line, '"'), key...)
		line = append(append(append(line, `":`...), value...), ',')
	}
	line = append(bytes.TrimSuffix(line, []byte(",")), '}')
	canonical, err := Canonical(line)
	if err != nil {
		// No witness wrote such a line, and so its digest fits none.
		return o.Text
	}
	return canonical
}
