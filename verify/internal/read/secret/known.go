package secret

import (
	"encoding/binary"
	"hash/maphash"
	"slices"
	"sync"
)

// minKnownLength is the length below which a credential could be an ordinary word.
const minKnownLength = 8

// Known remembers every credential of an audit, so that one is masked even in a record
// that does not say what it is. It keeps a hash of each, and not its text. It is safe for
// concurrent use.
type Known struct {
	mu sync.RWMutex
	// lengths has, for the first eight bytes of a credential, the lengths of all that begin so, in rising order.
	lengths map[uint64][]int32
	hashes  map[uint64]struct{}
}

var seed = maphash.MakeSeed()

// Add remembers a credential as it is spelt, and without its escapes, unless it could be an ordinary word.
func (k *Known) Add(credential []byte) {
	k.add(credential)
	plain, escapes := unescape(credential)
	if len(escapes) > 0 {
		k.add(plain)
	}
}

func (k *Known) add(credential []byte) {
	if len(credential) < minKnownLength || !hasDigit(credential) && !isRandom(credential) {
		return
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.hashes == nil {
		k.lengths = map[uint64][]int32{}
		k.hashes = map[uint64]struct{}{}
	}
	k.hashes[maphash.Bytes(seed, credential)] = struct{}{}
	start := binary.LittleEndian.Uint64(credential)
	length := int32(len(credential)) //nolint:gosec // A credential is no longer than its line.
	at, isListed := slices.BinarySearch(k.lengths[start], length)
	if !isListed {
		k.lengths[start] = slices.Insert(k.lengths[start], at, length)
	}
}

func (k *Known) isEmpty() bool {
	if k == nil {
		return true
	}
	k.mu.RLock()
	defer k.mu.RUnlock()
	return len(k.hashes) == 0
}

// Masker returns a Mask that also replaces what is known. A nil Known knows nothing.
func (k *Known) Masker() func(string) string {
	if k.isEmpty() {
		return Mask
	}
	return func(s string) string {
		masked := Mask(s)
		return without(masked, inAnySpelling([]byte(masked), k.find))
	}
}

// find returns the places of the known credentials in a text. Of two that begin together it takes the longer.
func (k *Known) find(text []byte) []Hit {
	k.mu.RLock()
	defer k.mu.RUnlock()
	var hits []Hit
	for at := 0; at+minKnownLength <= len(text); at++ {
		for _, length := range slices.Backward(k.lengths[binary.LittleEndian.Uint64(text[at:])]) {
			end := at + int(length)
			if end > len(text) {
				continue
			}
			_, isKnown := k.hashes[maphash.Bytes(seed, text[at:end])]
			if isKnown {
				hits = append(hits, Hit{Start: at, End: end})
				break
			}
		}
	}
	return merge(hits)
}
