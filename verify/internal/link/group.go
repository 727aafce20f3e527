package link

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/govverify/govverify/verify/internal/model"
)

// MaxRecords is the most records that one request ID may have in one run and session.
const MaxRecords = 10_000

const (
	// batchSize is about how many records are unpacked at a time.
	batchSize = 64
	// keySpace is the range of the bits of a key by which a large partition is split.
	keySpace = 1 << 31
)

// A Group is the records that belong together, in no particular order. It is valid only
// during the visit, which may reorder it.
type Group struct {
	Key     uint64
	Records []model.Record
	// IsPart says that the ID has over MaxRecords records. Records then holds those of one run and session, or one remark.
	IsPart bool
	// Crowd is the size of a part that still exceeds MaxRecords, and otherwise 0. Records then holds only the first record.
	Crowd int
}

// Each gives every group to one of the store's workers, which run in parallel. Each worker
// gets its visitor from newVisitor. Progress, unless it is nil, is told of each finished partition.
func (s *Store) Each(ctx context.Context, newVisitor func() func(Group), progress func(done, total int)) error {
	var done atomic.Int32
	return s.eachPartition(ctx, func() func(int) error {
		g := grouper{store: s, visit: newVisitor()}
		return func(partition int) error {
			if progress != nil {
				defer func() { progress(int(done.Add(1)), partitions) }()
			}
			return g.group(partition, 0, keySpace)
		}
	})
}

// A grouper collects the items of each key through an open-addressing table.
type grouper struct {
	store *Store
	visit func(Group)
	// isParts says that the store holds the parts of some crowds.
	isParts bool

	buffer []byte
	arena  []byte // It holds the items, and nodes says where each lies.
	nodes  []node
	keys   []keyEntry
	slots  []int32 // Each is an index into keys, counted from 1.

	batch   [][]byte
	records []model.Record
	buffers []model.Buffer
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

// group visits the keys of a partition whose high bits lie in [from, to).
// If they do not fit in the worker's share of the memory, it splits the range.
func (g *grouper) group(partition int, from, to uint64) error {
	table := g.store.table
	if table.size(partition) == 0 {
		return nil
	}
	g.arena, g.nodes, g.keys = g.arena[:0], g.nodes[:0], g.keys[:0]
	g.resize(max(len(g.slots), 1<<10))
	scanned, fits := 0, true
	err := table.scan(partition, &g.buffer, func(key uint64, item []byte) bool {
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
			err = g.group(partition, from, min(from+step, to))
		}
		return err
	}
	for keys := g.keys; len(keys) > 0; {
		keys = g.visitBatch(keys)
	}
	return g.visitCrowds(partition)
}

// visitBatch visits the first few keys, and returns the rest. It takes each step for the
// whole batch before the next, so that the waits on memory overlap.
func (g *grouper) visitBatch(keys []keyEntry) []keyEntry {
	n := 0
	for g.batch = g.batch[:0]; n < len(keys) && len(g.batch) < batchSize; n++ {
		for at := keys[n].last; at > 0 && keys[n].count <= MaxRecords; at = g.nodes[at-1].previous {
			g.batch = append(g.batch, g.arena[g.nodes[at-1].start:g.nodes[at-1].end])
		}
	}
	for _, item := range g.batch {
		g.prefetched += item[0] + item[len(item)-1]
	}
	g.records = slices.Grow(g.records[:0], len(g.batch))[:len(g.batch)]
	g.buffers = slices.Grow(g.buffers[:0], len(g.batch))[:len(g.batch)]
	i := 0
	for _, entry := range keys[:n] {
		for end := i + int(entry.count); i < end && entry.count <= MaxRecords; i++ {
			g.store.unpack(entry.key, g.batch[i], &g.records[i], &g.buffers[i])
		}
	}
	for i := range g.records {
		g.prefetched += byte(len(g.records[i].Party.Tenant) + len(g.records[i].Party.Granted))
	}
	rest := g.records
	for _, entry := range keys[:n] {
		if entry.count <= MaxRecords {
			g.visitChecked(Group{Key: entry.key, Records: rest[:entry.count], IsPart: g.isParts})
			rest = rest[entry.count:]
		}
	}
	return keys[n:]
}

// add counts an item under its key, and keeps it unless the key has too many.
func (g *grouper) add(key uint64, item []byte) {
	slot := g.find(key)
	if *slot == 0 {
		g.keys = append(g.keys, keyEntry{key: key})
		*slot = int32(len(g.keys))
	}
	entry := &g.keys[*slot-1]
	entry.count++
	if entry.count > MaxRecords {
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
func (g *grouper) find(key uint64) *int32 {
	for i, mask := int(key>>partitionBits), len(g.slots)-1; ; i++ {
		slot := &g.slots[i&mask]
		if *slot == 0 || g.keys[*slot-1].key == key {
			return slot
		}
	}
}

// resize rebuilds the hash table with size slots, which must be a power of two.
func (g *grouper) resize(size int) {
	g.slots = slices.Grow(g.slots[:0], size)[:size]
	clear(g.slots)
	for i, entry := range g.keys {
		*g.find(entry.key) = int32(i + 1)
	}
}
