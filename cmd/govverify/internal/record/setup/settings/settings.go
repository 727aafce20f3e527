// Package settings edits a client's settings, in JSON or TOML.
//
// An edit replaces a few bytes of the text, so all else stays as the user wrote it: order, spacing,
// comments and unknown keys. Each edit parses the text again, and the values found before it are then stale.
package settings

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// A Kind is the type of a value.
type Kind int

// The kinds. Other is a number, a flag, a date or null.
const (
	Other Kind = iota
	String
	Array
	Object
)

// A Value is a part of a file. Its methods take nil for a value that is absent.
type Value struct {
	Kind Kind
	// Key is its key in its object.
	Key string
	// Text is a string's content, or the spelling of a value of the kind Other.
	Text   string
	Parent *Value
	items  []*Value

	// The value lies from start to end. Its key begins at keyStart, and the last part of a dotted key at nameStart.
	keyStart, nameStart, start, end int
	// isOnOwnLine is true of a member of a TOML table, which no comma parts from the next.
	isOnOwnLine bool
}

// Get follows keys down from an object. Of two equal keys it takes the last, as the clients do.
func (v *Value) Get(keys ...string) *Value {
	for _, key := range keys {
		var found *Value
		for _, item := range v.Items() {
			if v.Kind == Object && item.Key == key {
				found = item
			}
		}
		v = found
	}
	return v
}

// Items returns the members of an object, or the elements of an array.
func (v *Value) Items() []*Value {
	if v == nil {
		return nil
	}
	return v.items
}

// Is reports whether the value is there, and of a kind.
func (v *Value) Is(kind Kind) bool { return v != nil && v.Kind == kind }

// String returns the value's Text, or "".
func (v *Value) String() string {
	if v == nil {
		return ""
	}
	return v.Text
}

func (v *Value) add(item *Value) *Value {
	item.Parent = v
	v.items = append(v.items, item)
	return item
}

// A File is a settings file, with the edits made so far.
type File struct {
	Path string
	Root *Value
	// Original is nil for a file that does not exist.
	Original, Text []byte
}

// Read parses a file. One that is missing or blank is taken for an empty object.
func Read(path string) (*File, error) {
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	f := &File{Path: path, Original: text, Text: text}
	if !f.isTOML() && len(bytes.TrimSpace(text)) == 0 {
		f.Text = []byte("{}\n")
	}
	return f, f.parse()
}

func (f *File) isTOML() bool { return filepath.Ext(f.Path) == ".toml" }

func (f *File) parse() error {
	if f.isTOML() {
		return f.parseTOML()
	}
	return f.parseJSON()
}

// Line returns the number of the line on which a value begins.
func (f *File) Line(v *Value) int { return 1 + bytes.Count(f.Text[:v.start], []byte("\n")) }

// Spelling returns a string as the file has it, with its quotes.
func (f *File) Spelling(v *Value) string { return string(f.Text[v.start:v.end]) }
