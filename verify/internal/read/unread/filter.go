package unread

import (
	"sync/atomic"

	"github.com/cespare/xxhash/v2"

	"github.com/govverify/govverify/verify/internal/read/record"
)

// filterWords makes 2 MiB, in which a million IDs let about one token in a hundred through.
const filterWords = 1 << 18

// A filter is a Bloom filter of request IDs. It is safe for concurrent use. Its
// hash has no random key, so that the same tokens pass it in every audit.
type filter struct {
	words [filterWords]atomic.Uint64
	// hasLength spares most tokens the hash.
	hasLength [record.MaxID + 1]atomic.Bool
	longest   atomic.Int64
	// hasAbridged says that some ID is longer than a record keeps it.
	hasAbridged atomic.Bool
}

func hashOf(id []byte) uint64 { return xxhash.Sum64(record.FoldID(id)) }

// locate returns the word of an ID's hash, and its four bits in that word.
func (f *filter) locate(hash uint64) (word *atomic.Uint64, bits uint64) {
	bits = 1<<(hash&63) | 1<<(hash>>6&63) | 1<<(hash>>12&63) | 1<<(hash>>18&63)
	return &f.words[hash>>32%filterWords], bits
}

// add takes the hashes of IDs whose lengths have been noted.
func (f *filter) add(hashes ...uint64) {
	for _, hash := range hashes {
		word, bits := f.locate(hash)
		word.Or(bits)
	}
}

func (f *filter) noteLength(id []byte) {
	if record.IsAbridged(id) {
		f.hasAbridged.Store(true)
	}
	if f.hasLength[len(id)].Load() {
		return
	}
	f.hasLength[len(id)].Store(true)
	for longest := f.longest.Load(); longest < int64(len(id)); longest = f.longest.Load() {
		f.longest.CompareAndSwap(longest, int64(len(id)))
	}
}

// mayHave takes a token that is no longer than record.MaxID.
func (f *filter) mayHave(token []byte) bool {
	if !f.hasLength[len(token)].Load() {
		return false
	}
	word, bits := f.locate(hashOf(token))
	return word.Load()&bits == bits
}
