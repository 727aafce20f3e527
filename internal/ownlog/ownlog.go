// Package ownlog defines the logs of govverify witness and govverify hook, for the writers and the reader alike.
//
// Both are JSON Lines, in which each line holds the SHA-256 of the line before. A line is one object in canonical
// form: compact, with sorted keys, and with only the escapes that JSON requires. Its digest is taken without the
// newline. A log that was indented or escaped otherwise can thus be put back and checked. The first line follows
// [Start]. Nothing follows the last, so a line that may be the last also holds the digest of the line that it would
// be without that field.
//
// In a witness's log, an opening record begins a span, in which the witness saw every call of the tools that it
// covers, and a closing record ends it. A hook's log has no spans, since each line comes from a process of its own.
//
// The chain has no key. It shows an edit, and not a log that was written again.
package ownlog

import (
	"reflect"
	"strings"
)

// Start stands for the line before the first.
const Start = "0000000000000000000000000000000000000000000000000000000000000000"

// TimeLayout is the form of every time, which is in UTC.
const TimeLayout = "2006-01-02T15:04:05.000000Z"

// These keys mark and chain the lines, and say nothing of a call.
const (
	WitnessKey  = "govverify_witness"
	HookKey     = "govverify_hook"
	PreviousKey = "previous_sha256"
	ChecksumKey = "own_sha256"
	OriginKey   = "id_from"
	InputKey    = "input_sha256"
)

// Writers says which recorders write a key.
type Writers struct {
	Witness, Hook bool
}

// Keys returns every key of the two formats.
func Keys() map[string]Writers {
	keys := map[string]Writers{}
	for field := range reflect.TypeFor[Record]().Fields() {
		keys[keyOf(field)] = Writers{Witness: true}
	}
	for field := range reflect.TypeFor[Entry]().Fields() {
		key := keyOf(field)
		keys[key] = Writers{Witness: keys[key].Witness, Hook: true}
	}
	return keys
}

func keyOf(field reflect.StructField) string {
	key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return key
}
