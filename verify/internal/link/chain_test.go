package link

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/record"
	"github.com/govverify/govverify/verify/internal/read/source"
)

// chained stores one record of context for each edge, and returns the key under which each ends up, or 0 if it is refused.
func chained(t *testing.T, edges [][2]int, memory int) []uint64 {
	t.Helper()
	labels := record.NewLabels(1<<20, source.Producers(), func(string) bool { return false })
	store, in := NewStore(labels, memory, 2), labels.NewInterner()
	defer func() { _ = store.Close() }()
	out := store.NewWriter()
	for i, e := range edges {
		r := model.Record{ID: fmt.Append(nil, e[0]), Place: model.Place{Line: i}, Event: in.Event(new(record.Draft), model.Context, source.Native)}
		r.Key, r.Aliases = model.KeyOf(r.ID), binary.LittleEndian.AppendUint64(nil, model.KeyOf(fmt.Append(nil, e[1])))
		record.SetParty(&r, in.Party(new(record.Draft)))
		out.Add(&r)
	}
	if err := out.Flush(); err != nil {
		t.Fatal(err)
	}
	if err := store.chain(t.Context()); err != nil {
		t.Fatal(err)
	}
	var mu sync.Mutex
	keys := make([]uint64, len(edges))
	visit := func(g Group) {
		mu.Lock()
		defer mu.Unlock()
		for _, r := range g.Records {
			if r.Link != model.Refused {
				keys[r.Place.Line] = g.Key
			}
		}
	}
	if err := store.Each(t.Context(), func() func(Group) { return visit }, nil); err != nil {
		t.Fatal(err)
	}
	return keys
}

func TestChainFindsTheConnectedComponents(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("its input is large")
	}
	for seed := range uint64(2) {
		random := rand.New(rand.NewPCG(seed, 5))
		var edges [][2]int
		var componentOf, sizes []int
		first := 0
		for component := range 40 {
			size := []int{2, 3, 10, MaxChained, MaxChained + 1, 300}[random.IntN(6)]
			if component == 0 {
				size = 9000
			}
			// Each ID is joined to the one before, to the first, or to any earlier one.
			for i := 1; i < size; i++ {
				earlier := []int{0, i - 1, random.IntN(i)}[component%3]
				edges, componentOf = append(edges, [2]int{first + i, first + earlier}), append(componentOf, component)
			}
			first, sizes = first+size, append(sizes, size)
		}
		keys := chained(t, edges, int(seed%2)<<28)
		owners := map[uint64]int{}
		for i, key := range keys {
			component := componentOf[i]
			owner, isTaken := owners[key]
			isWrong := key != keys[slices.Index(componentOf, component)] || key != 0 && isTaken && owner != component
			if isWrong || (key == 0) != (sizes[component] > MaxChained) {
				t.Fatalf("seed %d: an edge of component %d, which has %d IDs, is under %x", seed, component, sizes[component], key)
			}
			owners[key] = component
		}
	}
}
