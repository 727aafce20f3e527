package source

import "github.com/govverify/govverify/verify/internal/read/jsonscan"

// A Trace lists the parts of an entry on which its reading depended. Another entry with the same
// keys and the same such parts is read in the same way. Its methods do nothing to a nil trace.
type Trace struct {
	// Inspected has the values that were looked at, and Entered those in which a key was looked for.
	Inspected, Entered [][]byte
}

// Inspect notes that the reading depends on all of a value, which may be nil.
func (t *Trace) Inspect(value []byte) {
	if t != nil && value != nil {
		t.Inspected = append(t.Inspected, value)
	}
}

// Enter notes that the reading depends on the keys of a value, if that is an object, and otherwise on all of it.
func (t *Trace) Enter(value []byte) {
	switch {
	case t == nil || value == nil:
	case value[0] == '{':
		t.Entered = append(t.Entered, value)
	default:
		t.Inspect(value)
	}
}

// follow notes the values that a path goes through.
func (t *Trace) follow(path string, value []byte) {
	for path != "" && value != nil {
		key, rest := cutPlainKey(path)
		if key == "" || value[0] != '{' {
			t.Inspect(value)
			return
		}
		t.Enter(value)
		path, value = rest, jsonscan.Scan(value).Get(key)
	}
}
