package parse

import (
	"bytes"

	"github.com/govverify/govverify/verify/internal/read/jsonscan"
)

// A flatObject is JSON that is being made of an entry in another form.
type flatObject struct {
	text []byte
	// keys locates the first keys, which later ones do not replace.
	keys [][2]int
}

// maxFlatKeys is how many keys are looked through for a repeat.
const maxFlatKeys = 256

func (f *flatObject) reset() { f.text, f.keys = f.text[:0], f.keys[:0] }

// addKey begins a member. The key is written as inside a JSON string.
func (f *flatObject) addKey(key []byte) {
	f.text = append(f.text, ',', '"')
	if len(f.keys) < maxFlatKeys {
		f.keys = append(f.keys, [2]int{len(f.text), len(f.text) + len(key)})
	}
	f.text = append(append(f.text, key...), '"', ':')
}

func (f *flatObject) add(key, value []byte) {
	f.addKey(key)
	f.text = append(f.text, value...)
}

// addNew adds a member that has a value, unless its key is there.
func (f *flatObject) addNew(key, value []byte) {
	for _, at := range f.keys {
		if at[1]-at[0] == len(key) && bytes.Equal(f.text[at[0]:at[1]], key) {
			return
		}
	}
	if value != nil {
		f.add(key, value)
	}
}

// addAllNew adds the members of an object, except for the keys that are there.
func (f *flatObject) addAllNew(o jsonscan.Scanned) {
	for _, m := range o.Members {
		f.addNew(m.Key(o.Text), m.Value(o.Text))
	}
}

func (f *flatObject) close() []byte {
	if len(f.text) == 0 {
		return []byte("{}")
	}
	f.text = closeObject(f.text)
	return f.text
}

// newFlat returns an empty object, which lasts while what is made of it is read.
func (p *Parser) newFlat() *flatObject {
	flat := &p.flats[p.depth]
	flat.reset()
	return flat
}
