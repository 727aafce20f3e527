package spill

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
)

// TooLarge takes the place of the least key in a connected component that has too many keys. No item may have this key.
const TooLarge = 0

// A Graph is the connected components of some keys, each as a star around its least key.
type Graph struct {
	edges *Table
	// most is how many keys a component may have.
	most int
}

// An edge says that two keys are connected. It is stored under both.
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

// Connect finds the connected components of the table's keys. neighbours returns eight bytes for each other key that an
// item names, and is called from several goroutines.
//
// In each round, every node joins itself and its neighbours to the least of them, until each component is a star. A round
// holds one partition in memory at a time, and the rounds grow with the logarithm of the hops.
func (t *Table) Connect(ctx context.Context, most int, neighbours func(key uint64, item []byte) []byte) (*Graph, error) {
	g := &Graph{edges: t.Sibling(), most: most}
	err := t.EachPartition(ctx, func() func(int) error {
		var buffer []byte
		// The items of one key mostly repeat an edge, so the latest ones are not written again.
		latest, out := make([]edge, 1<<13), g.edges.NewWriter()
		return func(partition int) error {
			return t.Scan(partition, &buffer, func(key uint64, item []byte) bool {
				for other := range slices.Chunk(neighbours(key, item), 8) {
					e := edge{key, binary.LittleEndian.Uint64(other)}
					if slot := &latest[e.to%uint64(len(latest))]; *slot != e {
						*slot = e
						out.join(e.from, e.to)
					}
				}
				return true
			})
		}
	})
	for isSettled := false; !isSettled && err == nil; {
		if err = g.edges.flush(); err != nil {
			break
		}
		next := t.Sibling()
		if isSettled, err = g.contract(ctx, next); !isSettled {
			g.edges, next = next, g.edges
		}
		err = errors.Join(err, next.Close())
	}
	if err != nil {
		return nil, errors.Join(err, g.Close())
	}
	return g, nil
}

// Close removes the scratch files.
func (g *Graph) Close() error { return g.edges.Close() }

// Least maps the keys of a partition to the least key of their component, or to TooLarge. It leaves out the least keys.
func (g *Graph) Least(partition int) (map[uint64]uint64, error) {
	least := make(map[uint64]uint64, g.edges.size(partition)/(itemHead+8))
	err := g.edges.Scan(partition, new([]byte), func(from uint64, item []byte) bool {
		// Each leaf of a star has one edge, which leads to a lesser key.
		if to := binary.LittleEndian.Uint64(item); to < from {
			least[from] = to
		}
		return true
	})
	return least, err
}

func (w *Writer) join(a, b uint64) {
	for _, e := range [...]edge{{a, b}, {b, a}} {
		if e.from != e.to && e.from != TooLarge {
			w.End(binary.LittleEndian.AppendUint64(w.Begin(e.from), e.to))
		}
	}
}

// contract makes one round, and reports whether every component was a star already.
func (g *Graph) contract(ctx context.Context, next *Table) (isSettled bool, err error) {
	var hasChanged atomic.Bool
	err = g.edges.EachPartition(ctx, func() func(int) error {
		out := next.NewWriter()
		return func(partition int) error {
			return g.eachNode(partition, func(own []edge) {
				node, least := own[0].from, min(own[0].from, own[0].to)
				if len(own) >= g.most {
					least = TooLarge
				}
				if least != node && len(own) > 1 {
					hasChanged.Store(true)
				}
				// A leaf writes nothing, since its neighbour writes the edge between them.
				if len(own) == 1 && least != node && least != TooLarge {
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
func (g *Graph) eachNode(partition int, visit func(own []edge)) error {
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
				rest[n-1].to = TooLarge
				rest, n = rest[n-1:], 1
			}
			edges, rest = append(edges, rest[:n]...), rest[n:]
		}
	}
	var buffer []byte
	limit := g.edges.budget.share / 16
	err := g.edges.Scan(partition, &buffer, func(key uint64, item []byte) bool {
		edges = append(edges, edge{key, binary.LittleEndian.Uint64(item)})
		if len(edges) >= limit {
			flush(g.most)
			limit = max(limit, 2*len(edges))
		}
		return true
	})
	flush(1)
	return err
}

// maxLeaves is how many leaves NamesLeaf holds in memory.
const maxLeaves = 1 << 18

// NamesLeaf reports whether some item may name a leaf, which is a key none of whose items names a neighbour. The answer is
// exact unless there are over maxLeaves leaves. It is far cheaper than Connect and a Rewrite.
func (t *Table) NamesLeaf(ctx context.Context, neighbours func(key uint64, item []byte) []byte) (bool, error) {
	leaves, err := t.leaves(ctx, neighbours)
	if err != nil || len(leaves) == 0 || len(leaves) > maxLeaves {
		return len(leaves) > 0, err
	}
	var isNamed atomic.Bool
	err = t.EachPartition(ctx, func() func(int) error {
		var buffer []byte
		return func(partition int) error {
			return t.Scan(partition, &buffer, func(key uint64, item []byte) bool {
				for other := range slices.Chunk(neighbours(key, item), 8) {
					if leaves[binary.LittleEndian.Uint64(other)] {
						isNamed.Store(true)
					}
				}
				return true
			})
		}
	})
	return isNamed.Load(), err
}

// leaves returns the keys none of whose items names a neighbour. It returns only some if there are over maxLeaves.
func (t *Table) leaves(ctx context.Context, neighbours func(key uint64, item []byte) []byte) (map[uint64]bool, error) {
	var mu sync.Mutex
	leaves := map[uint64]bool{}
	return leaves, t.EachPartition(ctx, func() func(int) error {
		var buffer []byte
		isLeaf := map[uint64]bool{}
		return func(partition int) error {
			clear(isLeaf)
			err := t.Scan(partition, &buffer, func(key uint64, item []byte) bool {
				if len(neighbours(key, item)) > 0 {
					isLeaf[key] = false
				} else if _, isKnown := isLeaf[key]; !isKnown {
					isLeaf[key] = true
				}
				return true
			})
			mu.Lock()
			defer mu.Unlock()
			for key, isOne := range isLeaf {
				if isOne && len(leaves) <= maxLeaves {
					leaves[key] = true
				}
			}
			return err
		}
	})
}
