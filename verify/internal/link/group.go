package link

import (
	"bytes"
	"context"
	"errors"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/govverify/govverify/verify/internal/model"
)

// MaxRecords is the most records that one request ID may have in one run and session.
const MaxRecords = 10_000

const (
	// batchSize is about how many records are unpacked at a time.
	batchSize = 64
	// hashSpace is the range of the part of a hash by which a partition is split.
	hashSpace = 1 << 32
)

// A Group is the records of one request ID, in no particular order, or a single
// record that has no ID. It is valid only during the visit, which may reorder it.
type Group struct {
	Records []model.Record
	// IsPart says that the ID has over MaxRecords records, and that these are those
	// of one run and session, or one remark.
	IsPart bool
	// Crowd is how many records the part has, if that too is over MaxRecords.
	// Records then holds only the first.
	Crowd int
}

// Each gives every group to one of the visitors, which run in parallel. It may
// be called again. Progress is told of each finished fraction.
func (s *Store) Each(ctx context.Context, visitors []func(Group), progress func(done, total int)) error {
	var next, done atomic.Int32
	var group sync.WaitGroup
	errs := make([]error, len(visitors))
	for w, visit := range visitors {
		group.Go(func() {
			g := grouper{store: s, visit: visit}
			for i := next.Add(1) - 1; i < partitions && errs[w] == nil && ctx.Err() == nil; i = next.Add(1) - 1 {
				errs[w] = g.group(int(i), 0, hashSpace)
				progress(int(done.Add(1)), partitions)
			}
		})
	}
	group.Wait()
	return errors.Join(append(errs, ctx.Err())...)
}

// A grouper links the records of each ID through an open-addressing table.
type grouper struct {
	store *Store
	visit func(Group)
	// crowds is set while the parts of some crowds are grouped, in the place of IDs.
	crowds     map[string]*crowd
	unpacked   model.Record
	unpackedID model.IDBuffer

	buffer []byte
	// arena has the packed records, and nodes says where each lies.
	arena []byte
	nodes []node
	ids   []idEntry
	// table has indexes into ids, counted from 1.
	table   []int32
	batch   [][]byte
	records []model.Record
	// spellings has room for the ID of each of the records.
	spellings []model.IDBuffer
	// prefetched only keeps the compiler from dropping a read.
	prefetched byte
}

// A node is one record in the list of its ID. Nodes are counted from 1.
type node struct {
	start, end uint32
	previous   int32
}

type idEntry struct {
	hash  uint64
	last  int32
	count int
}

// group visits the IDs of a partition whose hash lies in [from, to).
func (g *grouper) group(partition int, from, to uint64) error {
	if g.store.size(partition) == 0 {
		return nil
	}
	g.arena, g.nodes, g.ids = g.arena[:0], g.nodes[:0], g.ids[:0]
	g.resize(max(len(g.table), 1<<10))
	scanned, fits, isCrowded := 0, true, false
	err := g.store.scan(partition, &g.buffer, func(packed []byte) bool {
		scanned += len(packed)
		hash := g.hash(packed)
		if hash != 0 && from <= hash>>32 && hash>>32 < to {
			isCrowded = !g.add(hash, packed) || isCrowded
			fits = len(g.arena) <= g.store.share || len(g.ids) == 1 || to-from == 1
		}
		return fits
	})
	if err != nil {
		return err
	}
	if !fits {
		step := max((to-from)/uint64(min(2+g.store.size(partition)/scanned, 64)), 1)
		for ; from < to && err == nil; from += step {
			err = g.group(partition, from, min(from+step, to))
		}
		return err
	}
	for ids := g.ids; len(ids) > 0; {
		ids = g.visitBatch(ids)
	}
	if isCrowded {
		return g.visitCrowds(partition)
	}
	return nil
}

// hash is 0 for a record that is not being grouped.
func (g *grouper) hash(packed []byte) uint64 {
	if g.crowds != nil {
		return g.partOf(packed)
	}
	return g.store.hash(packed) | 1
}

// visitBatch visits the first few IDs, and returns the rest. It takes each step
// for the whole batch before the next, so that the waits on memory overlap.
func (g *grouper) visitBatch(ids []idEntry) []idEntry {
	n := 0
	for g.batch = g.batch[:0]; n < len(ids) && len(g.batch) < batchSize; n++ {
		for at := ids[n].last; at > 0 && ids[n].count <= MaxRecords; at = g.nodes[at-1].previous {
			g.batch = append(g.batch, g.packed(at))
		}
	}
	for _, packed := range g.batch {
		g.prefetched += packed[0] + packed[len(packed)-1]
	}
	g.records = slices.Grow(g.records[:0], len(g.batch))[:len(g.batch)]
	g.spellings = slices.Grow(g.spellings[:0], len(g.batch))[:len(g.batch)]
	for i, packed := range g.batch {
		g.store.labels.Unpack(packed, &g.records[i], &g.spellings[i])
	}
	for i := range g.records {
		g.prefetched += byte(len(g.records[i].Party.Tenant) + len(g.records[i].Party.Granted))
	}
	rest := g.records
	for _, id := range ids[:n] {
		if id.count <= MaxRecords {
			g.visit(Group{Records: rest[:id.count], IsPart: g.crowds != nil})
			rest = rest[id.count:]
		}
	}
	return ids[n:]
}

func (g *grouper) packed(at int32) []byte { return g.arena[g.nodes[at-1].start:g.nodes[at-1].end] }

// add reports whether the record's ID had room for it.
func (g *grouper) add(hash uint64, packed []byte) bool {
	slot := g.find(hash, model.PackedKey(packed))
	if *slot == 0 {
		g.ids = append(g.ids, idEntry{hash: hash})
		*slot = int32(len(g.ids))
	}
	id := &g.ids[*slot-1]
	id.count++
	if id.count > MaxRecords {
		return false
	}
	start := uint32(len(g.arena))
	g.nodes = append(g.nodes, node{start: start, end: start + uint32(len(packed)), previous: id.last})
	g.arena = append(g.arena, packed...)
	id.last = int32(len(g.nodes))
	if 2*len(g.ids) > len(g.table) {
		g.resize(2 * len(g.table))
	}
	return true
}

// find returns the slot of an ID, or the empty one where it belongs.
func (g *grouper) find(hash uint64, key []byte) *int32 {
	// The lowest bits chose the partition, and a split fixes the highest.
	for i, mask := int(hash>>partitionBits), len(g.table)-1; ; i++ {
		slot := &g.table[i&mask]
		if *slot == 0 {
			return slot
		}
		entry := &g.ids[*slot-1]
		if entry.hash == hash && len(key) > 0 && bytes.Equal(key, model.PackedKey(g.packed(entry.last))) {
			return slot
		}
	}
}

func (g *grouper) resize(size int) {
	size = 1 << bits.Len(uint(size-1))
	if size != len(g.table) {
		g.table = make([]int32, size)
	}
	clear(g.table)
	for i, id := range g.ids {
		*g.find(id.hash, nil) = int32(i + 1)
	}
}
