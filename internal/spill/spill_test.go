package spill

import (
	"encoding/binary"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/govverify/govverify/internal/scratch"
)

// contents returns the sorted items of each key, and the size of each crowded one.
func contents(t *testing.T, table *Table, most int32) (items map[uint64][]uint32, crowded map[uint64]int) {
	t.Helper()
	var mu sync.Mutex
	items, crowded = map[uint64][]uint32{}, map[uint64]int{}
	visit := func(buckets []Bucket, batch [][]byte) {
		for _, b := range buckets {
			if items[b.Key] != nil {
				t.Errorf("the key %x came twice", b.Key)
			}
			for _, item := range batch[:b.Count] {
				items[b.Key] = append(items[b.Key], binary.LittleEndian.Uint32(item))
			}
			slices.Sort(items[b.Key])
			batch = batch[b.Count:]
		}
	}
	err := table.EachPartition(t.Context(), func() func(int) error {
		g := &Grouper{Most: most, Visit: visit}
		return func(partition int) error {
			mu.Lock()
			defer mu.Unlock()
			buckets, err := g.Group(table, partition)
			for _, b := range buckets {
				crowded[b.Key] += b.Count
			}
			return err
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return items, crowded
}

func TestATableHoldsWhatAMapWould(t *testing.T) {
	const most, crowd, mask = 2000, 1 << 63, 0xabcdef << 20
	for memory, spills := range map[int]bool{0: true, 256 << 20: false} {
		random, table, want := rand.New(rand.NewPCG(1, 2)), New(memory, 2), map[uint64][]uint32{}
		writers := []*Writer{table.NewWriter(), table.NewWriter()}
		for i := range uint32(60_000) {
			// Half of the keys share one partition, which then exceeds a worker's share.
			key := random.Uint64N(5000) * 0x9e3779b97f4a7c15 &^ (uint64(i%2) * (Partitions - 1))
			if i%20 == 0 {
				key = crowd
			} else {
				want[key^mask] = append(want[key^mask], i)
			}
			w := writers[i/7%2]
			w.End(binary.LittleEndian.AppendUint32(w.Begin(key), i))
		}
		if err := table.flush(); err != nil || (writers[0].scratch != scratch.File{}) != spills {
			t.Fatalf("memory %d: the error is %v, and the scratch file %v", memory, err, writers[0].scratch)
		}
		move := func(key uint64, item []byte, out *Writer) { out.End(append(out.Begin(key^mask), item...)) }
		if err := table.Rewrite(t.Context(), func(int) (Move, error) { return move, nil }); err != nil {
			t.Fatal(err)
		}
		got, crowded := contents(t, table, most)
		if !maps.EqualFunc(got, want, slices.Equal) || !maps.Equal(crowded, map[uint64]int{crowd ^ mask: 3000}) {
			t.Errorf("memory %d: %d keys for %d, and the crowds %v", memory, len(got), len(want), crowded)
		}
		if err := table.Close(); err != nil {
			t.Error(err)
		}
	}
}

func TestOnlyAKeyWhoseItemsNameNothingIsALeaf(t *testing.T) {
	// Each pair is an item's key and the key that it names, or 0.
	for name, c := range map[string]struct {
		items [][2]uint64
		want  bool
	}{
		"a leaf is named":         {[][2]uint64{{1, 2}, {2, 0}}, true},
		"no item has the key":     {[][2]uint64{{1, 2}, {1, 0}, {3, 0}}, false},
		"its first item names":    {[][2]uint64{{1, 2}, {2, 3}, {2, 0}}, false},
		"its last item names":     {[][2]uint64{{1, 2}, {2, 0}, {2, 3}}, false},
		"a leaf ends a long path": {[][2]uint64{{1, 2}, {2, 3}, {3, 0}}, true},
	} {
		table := New(1<<20, 2)
		w := table.NewWriter()
		for _, item := range c.items {
			w.End(binary.LittleEndian.AppendUint64(w.Begin(item[0]), item[1]))
		}
		neighbours := func(_ uint64, item []byte) []byte {
			if binary.LittleEndian.Uint64(item) == 0 {
				return nil
			}
			return item
		}
		flushErr := w.Flush()
		got, err := table.NamesLeaf(t.Context(), neighbours)
		if err := errors.Join(flushErr, err, table.Close()); got != c.want || err != nil {
			t.Errorf("%s: got %t, with the error %v", name, got, err)
		}
	}
}
