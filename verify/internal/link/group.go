package link

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/govverify/govverify/internal/spill"
	"github.com/govverify/govverify/verify/internal/model"
)

// MaxRecords is the most records that one request ID may have in one run and session.
const MaxRecords = 10_000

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
	return s.table.EachPartition(ctx, func() func(int) error {
		g := s.newGrouper(newVisitor(), false)
		return func(partition int) error {
			if progress != nil {
				defer func() { progress(int(done.Add(1)), spill.Partitions) }()
			}
			return g.group(partition)
		}
	})
}

// A grouper unpacks the groups of one goroutine.
type grouper struct {
	spill.Grouper
	store *Store
	visit func(Group)
	// isParts says that the store holds the parts of some crowds.
	isParts bool
	records []model.Record
	buffers []model.Buffer
	// prefetched only keeps the compiler from dropping a read.
	prefetched int
}

func (s *Store) newGrouper(visit func(Group), isParts bool) *grouper {
	g := &grouper{store: s, visit: visit, isParts: isParts}
	g.Most, g.Visit = MaxRecords, g.visitBatch
	return g
}

func (g *grouper) group(partition int) error {
	crowded, err := g.Group(g.store.table, partition)
	if err != nil || len(crowded) == 0 {
		return err
	}
	return g.visitCrowds(partition, crowded)
}

// visitBatch unpacks the whole batch before it visits any group, so that the cache misses overlap.
func (g *grouper) visitBatch(buckets []spill.Bucket, items [][]byte) {
	g.records = slices.Grow(g.records[:0], len(items))[:len(items)]
	g.buffers = slices.Grow(g.buffers[:0], len(items))[:len(items)]
	i := 0
	for _, b := range buckets {
		for end := i + b.Count; i < end; i++ {
			g.store.unpack(b.Key, items[i], &g.records[i], &g.buffers[i])
		}
	}
	for i := range g.records {
		g.prefetched += len(g.records[i].Party.Tenant) + len(g.records[i].Party.Granted)
	}
	rest := g.records
	for _, b := range buckets {
		g.visitChecked(Group{Key: b.Key, Records: rest[:b.Count], IsPart: g.isParts})
		rest = rest[b.Count:]
	}
}
