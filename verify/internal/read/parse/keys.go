package parse

import (
	"encoding/binary"
	"maps"
	"slices"
	"sync"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
	"github.com/govverify/govverify/verify/internal/read/record"
	"github.com/govverify/govverify/verify/internal/read/source"
)

// A meaning is what a key stands for.
type meaning struct {
	field model.Field
	// rank is 1 for the native name, higher for a synonym, and 0 if the key is no field.
	rank  uint8
	marks marks
}

// marks say what an object may be, other than a native record.
type marks struct {
	// products has a bit for each of source.Products whose entry it may be.
	products               uint64
	isWrapper, hasEnvelope bool
	// isOwn says that govverify's witness, hook or run may have written it.
	isOwn bool
}

func (m *marks) add(other marks) {
	m.products |= other.products
	m.isWrapper = m.isWrapper || other.isWrapper
	m.isOwn = m.isOwn || other.isOwn
	m.hasEnvelope = m.hasEnvelope || other.hasEnvelope
}

// marksByKey gives the marks that a key puts on its object, other than those of products.
var marksByKey = sync.OnceValue(func() map[string]marks {
	all := map[string]marks{envelopeKey: {hasEnvelope: true}}
	for _, key := range slices.Concat(wrapperKeys, attributeKeys, slices.Collect(maps.Keys(lineColumns))) {
		all[key] = marks{isWrapper: true}
	}
	for _, key := range ownKeys {
		all[key] = marks{isOwn: true}
	}
	return all
})

// A keyCache remembers what keys mean, by a hash that costs next to nothing.
type keyCache [256][2]struct {
	key     string
	meaning meaning
}

func (c *keyCache) meaning(key []byte) meaning {
	var hash uint64
	n := len(key)
	switch {
	case n == 0 || n > 128:
		return meaning{}
	case n >= 4:
		hash = uint64(binary.LittleEndian.Uint32(key))<<32 | uint64(binary.LittleEndian.Uint32(key[n-4:])) + uint64(n)
	default:
		hash = uint64(key[0])<<8 | uint64(key[n-1])
	}
	pair := &c[hash*0x9e3779b97f4a7c15>>56]
	if pair[0].key == string(key) {
		return pair[0].meaning
	}
	if pair[1].key != string(key) {
		plain := string(jsonscan.Unescape(key))
		field, rank := record.Spelling(plain)
		found := marksByKey()[string(key)]
		if rank == 0 || record.SharedFields.Has(field) {
			found.products = source.ProductsWith(string(key))
		}
		pair[0] = pair[1]
		pair[1].key, pair[1].meaning = string(key), meaning{field, rank, found}
	}
	return pair[1].meaning
}
