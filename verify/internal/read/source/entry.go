package source

import "github.com/govverify/govverify/verify/internal/read/jsonscan"

// An Entry is an object that is being read, with the items that its lists are at.
type Entry struct {
	// Declared is what the user has said of the entry's file. It may be nil.
	Declared *Declared
	// Trace, unless it is nil, is told what the reading depends on.
	Trace *Trace
	// Labels are what a store keeps beside the entry. A path that leads nowhere in the entry may name one.
	Labels jsonscan.Scanned

	object jsonscan.Scanned
	// mayHave is false for the signature of each key that the object lacks. Most tests ask for such a key.
	mayHave [256]bool
	items   [maxNames]item
}

// MoveTo makes this the entry of an object.
func (e *Entry) MoveTo(o jsonscan.Scanned) {
	e.object, e.mayHave = o, [256]bool{}
	for _, m := range o.Members {
		e.mayHave[signature(m.Key(o.Text))] = true
	}
}

// Object returns the object that is being read.
func (e *Entry) Object() jsonscan.Scanned { return e.object }

// signature is a hash of a key that costs next to nothing.
func signature(key []byte) uint8 {
	if len(key) == 0 {
		return 0
	}
	return uint8(len(key))*37 + key[0]*11 + key[len(key)/2]*5 + key[len(key)-1]
}
