package link

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/govverify/govverify/verify/internal/model"
)

// MaxChained is the most IDs that one call may have.
const MaxChained = 64

// refused takes the place of the least ID in a connected component that is too large.
const refused = 0

// An edge says that two IDs belong to one call. It is stored under both.
type edge struct{ from, to uint64 }

// sortEdges puts each node's edges together and in order. Keys are hashes, so it first deals the edges
// into even piles by some bits of the key, and sorts each small pile.
func sortEdges(edges []edge) {
	const piles = 1 << 12
	pileOf := func(e edge) uint64 { return e.from >> partitionBits % piles }
	var starts [piles + 1]int
	for _, e := range edges {
		starts[pileOf(e)]++
	}
	for pile := range piles {
		starts[pile+1] += starts[pile]
	}
	for _, e := range slices.Clone(edges) {
		starts[pileOf(e)]--
		edges[starts[pileOf(e)]] = e
	}
	for pile := range piles {
		slices.SortFunc(edges[starts[pile]:starts[pile+1]], func(a, b edge) int {
			return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to))
		})
	}
}

// chain merges the groups whose IDs some record holds together, in any number of hops.
//
// The IDs are the nodes of a graph. In each round, every node joins itself and its neighbours to
// the least of them, until each connected component is a star around its least ID. A round
// holds one partition in memory at a time, and the rounds grow with the logarithm of the hops.
func (s *Store) chain(ctx context.Context) (err error) {
	edges := &table{budget: s.table.budget}
	defer func() { err = errors.Join(err, edges.close()) }()
	err = s.eachPartition(ctx, func() func(int) error {
		var buffer []byte
		// The records of one call mostly repeat an edge, so the latest ones are not written again.
		latest, out := make([]edge, 1<<13), edges.newWriter()
		return func(partition int) error {
			return s.table.scan(partition, &buffer, func(key uint64, item []byte) bool {
				_, packed := cutAddress(key, item)
				for alias := range slices.Chunk(s.Codec.Aliases(packed), 8) {
					e := edge{key, binary.LittleEndian.Uint64(alias)}
					if slot := &latest[e.to%uint64(len(latest))]; *slot != e {
						*slot = e
						out.join(e.from, e.to)
					}
				}
				return true
			})
		}
	})
	for isSettled := false; !isSettled; {
		if err = errors.Join(err, edges.flush()); err != nil {
			return err
		}
		next := &table{budget: s.table.budget}
		isSettled, err = s.contract(ctx, edges, next)
		if !isSettled {
			edges, next = next, edges
		}
		err = errors.Join(err, next.close())
	}
	return errors.Join(err, s.regroup(ctx, edges.moveToLeast))
}

func (w *tableWriter) join(a, b uint64) {
	for _, e := range [...]edge{{a, b}, {b, a}} {
		if e.from != e.to && e.from != refused {
			start := w.begin(e.from)
			w.staged = binary.LittleEndian.AppendUint64(w.staged, e.to)
			w.end(start)
		}
	}
}

// contract makes one round, and reports whether every component was a star already.
func (s *Store) contract(ctx context.Context, edges, next *table) (isSettled bool, err error) {
	var hasChanged atomic.Bool
	err = s.eachPartition(ctx, func() func(int) error {
		out := next.newWriter()
		return func(partition int) error {
			return edges.eachNode(partition, func(own []edge) {
				node, least := own[0].from, min(own[0].from, own[0].to)
				if len(own) >= MaxChained {
					least = refused
				}
				if least != node && len(own) > 1 {
					hasChanged.Store(true)
				}
				// A leaf writes nothing, since its neighbour writes the edge between them.
				if len(own) == 1 && least != node && least != refused {
					return
				}
				out.join(node, least)
				for _, e := range own {
					out.join(e.to, least)
				}
			})
		}
	})
	return !hasChanged.Load(), err
}

// eachNode visits the edges of each node in a partition, in order. A node with very many may come in several pieces.
func (t *table) eachNode(partition int, visit func(own []edge)) error {
	var edges []edge
	// flush visits the nodes that have least edges or more, and keeps the other nodes' edges for later.
	flush := func(least int) {
		sortEdges(edges)
		rest := slices.Compact(edges)
		for edges = edges[:0]; len(rest) > 0; {
			n := 1
			for n < len(rest) && rest[n].from == rest[0].from {
				n++
			}
			if n >= least {
				visit(rest[:n])
				rest[n-1].to = refused
				rest, n = rest[n-1:], 1
			}
			edges, rest = append(edges, rest[:n]...), rest[n:]
		}
	}
	var buffer []byte
	limit := t.budget.share / 16
	err := t.scan(partition, &buffer, func(key uint64, item []byte) bool {
		edges = append(edges, edge{key, binary.LittleEndian.Uint64(item)})
		if len(edges) >= limit {
			flush(MaxChained)
			limit = max(limit, 2*len(edges))
		}
		return true
	})
	flush(1)
	return err
}

// moveToLeast moves each record to the least ID of its component, given the settled edges.
func (t *table) moveToLeast(partition int) (move, error) {
	least := make(map[uint64]uint64, t.size(partition)/(itemHead+8))
	err := t.scan(partition, new([]byte), func(from uint64, item []byte) bool {
		// Each leaf of a star has one edge, which leads to a lesser ID.
		if to := binary.LittleEndian.Uint64(item); to < from {
			least[from] = to
		}
		return true
	})
	return func(at address, _ []byte) address {
		root, isLinked := least[at.group]
		if isLinked && root == refused {
			at.link = model.Refused
		}
		at.group = cmp.Or(root, at.group)
		return at
	}, err
}

// visitChecked visits a group, unless its records were chained and cannot be one request.
// It then visits the records of each ID apart, and marks them as refused.
func (g *grouper) visitChecked(group Group) {
	records := group.Records
	if records[0].Link != model.Exact || countFirstKey(records) == len(records) {
		g.visit(group)
		return
	}
	link := model.Chained
	if !isOneRequest(records) {
		link = model.Refused
	}
	for i := range records {
		records[i].Link = link
	}
	if link == model.Chained {
		g.visit(group)
		return
	}
	slices.SortFunc(records, func(a, b model.Record) int { return cmp.Compare(a.Key, b.Key) })
	for len(records) > 0 {
		n := countFirstKey(records)
		g.visit(Group{Key: records[0].Key, Records: records[:n], IsPart: group.IsPart})
		records = records[n:]
	}
}

// countFirstKey counts the records at the start that have one key.
func countFirstKey(records []model.Record) (n int) {
	for n < len(records) && records[n].Key == records[0].Key {
		n++
	}
	return n
}

// isOneRequest reports whether chained records can be one request. They cannot if one writer decided under two of the IDs
// or, where there is no decision, logged two of them. One decision may have executions under two IDs, which is a replay.
func isOneRequest(records []model.Record) bool {
	type writer struct {
		producer *model.Producer
		role     model.Role
		source   string
		key      uint64
	}
	isDecided := slices.ContainsFunc(records, isDecision)
	writers := make([]writer, 0, 8)
	for i := range records {
		e := records[i].Event
		if !e.Role.IsLog() || isDecided && e.Role != model.Decision {
			continue
		}
		at := slices.IndexFunc(writers, func(w writer) bool {
			return w.producer == e.Producer && w.role == e.Role && w.source == e.Source
		})
		if at < 0 {
			writers = append(writers, writer{e.Producer, e.Role, e.Source, records[i].Key})
		} else if writers[at].key != records[i].Key {
			return false
		}
	}
	return true
}
