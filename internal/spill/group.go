package spill

import "slices"

const (
	// batchSize is about how many items are visited at a time.
	batchSize = 64
	// keySpace is the range of the bits of a key by which a large partition is split.
	keySpace = 1 << 31
)

// A Bucket is a key with its number of items.
type Bucket struct {
	Key   uint64
	Count int
}

// A Grouper collects the items of each key through an open-addressing table. It serves one goroutine.
type Grouper struct {
	// Most is how many items a key may have.
	Most int32
	// Visit is given a few keys at a time, with their items in the same order. They are valid only during the call.
	Visit func(buckets []Bucket, items [][]byte)

	// crowded has the keys that have more than Most items.
	crowded []Bucket
	buffer  []byte
	arena   []byte // It holds the items, and nodes says where each lies.
	nodes   []node
	keys    []keyEntry
	slots   []int32 // Each is an index into keys, counted from 1.
	buckets []Bucket
	batch   [][]byte
	// prefetched only keeps the compiler from dropping a read.
	prefetched byte
}

// A node is one item in the list of its key. Nodes are counted from 1.
type node struct {
	start, end uint32
	previous   int32
}

type keyEntry struct {
	key         uint64
	last, count int32
}

// Group visits each key of a partition once, apart from those that have too many items, which it returns.
func (g *Grouper) Group(table *Table, partition int) (crowded []Bucket, err error) {
	g.crowded = nil
	err = g.group(table, partition, 0, keySpace)
	return g.crowded, err
}

// group visits the keys of a partition whose high bits lie in [from, to).
// If they do not fit in the worker's share of the memory, it splits the range.
func (g *Grouper) group(table *Table, partition int, from, to uint64) error {
	if table.size(partition) == 0 {
		return nil
	}
	g.arena, g.nodes, g.keys = g.arena[:0], g.nodes[:0], g.keys[:0]
	g.resize(max(len(g.slots), 1<<10))
	scanned, fits := 0, true
	err := table.Scan(partition, &g.buffer, func(key uint64, item []byte) bool {
		scanned += len(item)
		if high := key >> 32 % keySpace; from <= high && high < to {
			g.add(key, item)
			fits = len(g.arena) <= table.budget.share || len(g.keys) == 1 || to-from == 1
		}
		return fits
	})
	if err != nil {
		return err
	}
	if !fits {
		step := max((to-from)/uint64(min(2+table.size(partition)/scanned, 64)), 1)
		for ; from < to && err == nil; from += step {
			err = g.group(table, partition, from, min(from+step, to))
		}
		return err
	}
	for keys := g.keys; len(keys) > 0; {
		keys = g.visitBatch(keys)
	}
	return nil
}

// visitBatch visits the first few keys, and returns the rest. It touches all of their items first, so that the waits on
// memory overlap.
func (g *Grouper) visitBatch(keys []keyEntry) []keyEntry {
	for g.buckets, g.batch = g.buckets[:0], g.batch[:0]; len(keys) > 0 && len(g.batch) < batchSize; keys = keys[1:] {
		bucket := Bucket{keys[0].key, int(keys[0].count)}
		if keys[0].count > g.Most {
			g.crowded = append(g.crowded, bucket)
			continue
		}
		g.buckets = append(g.buckets, bucket)
		for at := keys[0].last; at > 0; at = g.nodes[at-1].previous {
			g.batch = append(g.batch, g.arena[g.nodes[at-1].start:g.nodes[at-1].end])
		}
	}
	for _, item := range g.batch {
		g.prefetched += item[0] + item[len(item)-1]
	}
	g.Visit(g.buckets, g.batch)
	return keys
}

// add counts an item under its key, and keeps it unless the key has too many.
func (g *Grouper) add(key uint64, item []byte) {
	slot := g.find(key)
	if *slot == 0 {
		g.keys = append(g.keys, keyEntry{key: key})
		*slot = int32(len(g.keys))
	}
	entry := &g.keys[*slot-1]
	entry.count++
	if entry.count > g.Most {
		return
	}
	start := uint32(len(g.arena))
	g.arena = append(g.arena, item...)
	g.nodes = append(g.nodes, node{start: start, end: uint32(len(g.arena)), previous: entry.last})
	entry.last = int32(len(g.nodes))
	if 2*len(g.keys) > len(g.slots) {
		g.resize(2 * len(g.slots))
	}
}

// find returns the slot of a key, or the empty one where it belongs.
func (g *Grouper) find(key uint64) *int32 {
	for i, mask := int(key>>partitionBits), len(g.slots)-1; ; i++ {
		slot := &g.slots[i&mask]
		if *slot == 0 || g.keys[*slot-1].key == key {
			return slot
		}
	}
}

// resize rebuilds the hash table with size slots, which must be a power of two.
func (g *Grouper) resize(size int) {
	g.slots = slices.Grow(g.slots[:0], size)[:size]
	clear(g.slots)
	for i, entry := range g.keys {
		*g.find(entry.key) = int32(i + 1)
	}
}
