package secret

import (
	"slices"
	"sync"
)

// The limits on what a Known remembers.
const (
	maxKnown       = 2000
	maxKnownLength = 512
)

// Known remembers the credentials of an audit, so that one is masked even in a
// record that does not say what it is. Of too many it keeps the least, which
// does not depend on their order. It is safe for concurrent use.
type Known struct {
	mu     sync.Mutex
	values []string // They are sorted.
}

// Add remembers a credential, unless it could be an ordinary word.
func (k *Known) Add(credential []byte) {
	isWord := len(credential) < 8 || !hasDigit(credential) && !isRandom(credential)
	if isWord || len(credential) > maxKnownLength {
		return
	}
	value := string(credential)
	k.mu.Lock()
	defer k.mu.Unlock()
	at, isKnown := slices.BinarySearch(k.values, value)
	if !isKnown && at < maxKnown {
		k.values = slices.Insert(k.values, at, value)
		k.values = k.values[:min(len(k.values), maxKnown)]
	}
}

// Masker returns a Mask that also replaces what is known so far. A nil Known knows nothing.
func (k *Known) Masker() func(string) string {
	if k == nil {
		return Mask
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if len(k.values) == 0 {
		return Mask
	}
	known := newMasker(slices.Clone(k.values))
	return func(s string) string { return known.Replace(Mask(s)) }
}
