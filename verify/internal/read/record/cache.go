package record

// maxCached is how many labels one cache holds.
const maxCached = 1 << 15

// An Interned is a label with its ordinal, which is 0 if the table had no room for it.
type Interned[L any] struct {
	Label   L
	Ordinal int
}

// A Cache finds an interned label by a keyed 64-bit hash alone. Comparing the text too
// would wait on memory twice more, and a wrong match is no likelier than a fault in
// that memory. Its zero value is ready, and it is not safe for concurrent use.
type Cache[L any] struct {
	slots  []cacheSlot[L]
	filled int
}

type cacheSlot[L any] struct {
	hash     uint64
	interned Interned[L]
}

// Get returns the label with this hash. Its ordinal is 0 if there is none.
func (c *Cache[L]) Get(hash uint64) Interned[L] {
	if len(c.slots) == 0 {
		return Interned[L]{}
	}
	return c.find(hash).interned
}

// Put remembers a label, if it is interned and there is room.
func (c *Cache[L]) Put(hash uint64, label Interned[L]) {
	if label.Ordinal == 0 || c.filled == maxCached {
		return
	}
	if 2*c.filled >= len(c.slots) {
		c.grow()
	}
	slot := c.find(hash)
	if slot.interned.Ordinal == 0 {
		*slot = cacheSlot[L]{hash, label}
		c.filled++
	}
}

// Prefetch reads the memory that Get will need. The caller keeps the result, so that the compiler keeps the read.
func (c *Cache[L]) Prefetch(hash uint64) int {
	if len(c.slots) == 0 {
		return 0
	}
	slot := &c.slots[hash&uint64(len(c.slots)-1)]
	return int(slot.hash) + slot.interned.Ordinal
}

// IsFull reports whether Put has no more room.
func (c *Cache[L]) IsFull() bool { return c.filled == maxCached }

func (c *Cache[L]) find(hash uint64) *cacheSlot[L] {
	for i := hash; ; i++ {
		slot := &c.slots[i&uint64(len(c.slots)-1)]
		if slot.hash == hash || slot.interned.Ordinal == 0 {
			return slot
		}
	}
}

func (c *Cache[L]) grow() {
	old := c.slots
	c.slots = make([]cacheSlot[L], max(2*len(old), 64))
	for _, slot := range old {
		if slot.interned.Ordinal > 0 {
			*c.find(slot.hash) = slot
		}
	}
}
