package model

import (
	"bytes"
	"hash/maphash"
)

// seed is random in each audit, so that no log can be written to make two keys collide.
var seed = maphash.MakeSeed()

// KeyOf returns the 64-bit key by which an ID is compared. It is never 0.
// Two spellings of a UUID have one key, and any other ID keeps its case.
func KeyOf(id []byte) uint64 {
	isUUID := len(id) == 36 && id[8] == '-' && id[13] == '-' && id[18] == '-' && id[23] == '-'
	if isUUID && len(bytes.TrimLeft(id, "0123456789abcdefABCDEF-")) == 0 {
		id = bytes.ToLower(id)
	}
	return KeyOfFolded(id)
}

// KeyOfFolded is KeyOf for an ID that is known to have no capital letter.
func KeyOfFolded(id []byte) uint64 { return maphash.Bytes(seed, id) | 1<<63 }

// KeyOfName returns a key for a name, and 0 for an empty one.
func KeyOfName(name string) uint64 {
	if name == "" {
		return 0
	}
	return maphash.String(seed, name) | 1<<63
}

// KeyOfValue returns a key for any value that can be compared.
func KeyOfValue[T comparable](value T) uint64 { return maphash.Comparable(seed, value) | 1<<63 }
