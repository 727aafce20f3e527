package link

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/frame"
	"github.com/govverify/govverify/verify/internal/read/parse"
	"github.com/govverify/govverify/verify/internal/read/record"
	"github.com/govverify/govverify/verify/internal/read/source"
)

// grouped returns the lines of each group, by its ID or, without one, by its line.
func grouped(t *testing.T, log string, memory int) (groups map[string][]int) {
	t.Helper()
	labels := record.NewLabels(memory/16, source.Producers(), func(string) bool { return false })
	store := NewStore(labels, memory, 2)
	defer func() {
		if err := store.Close(); err != nil {
			t.Error(err)
		}
	}()
	file, writers, parser := new(parse.File), []*Writer{store.NewWriter(), store.NewWriter()}, parse.NewParser(labels)
	parser.Emit = func(r *model.Record, _ []byte) { writers[r.Place.Line%2].Add(r) }
	reader := frame.NewReader(strings.NewReader(log), frame.Options{})
	defer reader.Close()
	for chunk := new(frame.Chunk); reader.Next(chunk); {
		parser.Parse(chunk, file)
	}
	for _, w := range writers {
		if err := w.Flush(); err != nil {
			t.Fatal(err)
		}
	}
	var mu sync.Mutex
	groups = map[string][]int{}
	visit := func(g Group) {
		mu.Lock()
		defer mu.Unlock()
		key := string(g.Records[0].ID)
		if key == "" {
			key = fmt.Sprint("line ", g.Records[0].Place.Line)
		} else if g.Crowd > 0 {
			key = fmt.Sprint(key, " of ", g.Crowd)
		}
		if groups[key] != nil {
			t.Errorf("%s came twice", key)
		}
		for _, r := range g.Records {
			groups[key] = append(groups[key], r.Place.Line)
			if r.Party.Actor != fmt.Sprint("user-", r.Place.Line%700) || r.Time != int64(r.Place.Line)*1e9 {
				t.Errorf("line %d came back as %s at %d", r.Place.Line, r.Party.Actor, r.Time)
			}
		}
		slices.Sort(groups[key])
	}
	if err := store.Each(t.Context(), func() func(Group) { return visit }, nil); err != nil {
		t.Fatal(err)
	}
	return groups
}

func TestGroupsEqualThoseOfAMap(t *testing.T) {
	t.Parallel()
	random, want := rand.New(rand.NewPCG(7, 7)), map[string][]int{}
	var log strings.Builder
	for line := 1; line <= 40_000; line++ {
		id := fmt.Sprint("id-", random.IntN(6000))
		key := id
		switch n := random.IntN(100); {
		case n < 30:
			id, key = "crowd", "crowd"
		case n < 45: // more than one worker's share, in a few partitions
			id = fmt.Sprint("busy-", n%3)
			key = id
		case n < 47:
			id, key = "", fmt.Sprint("line ", line)
		}
		want[key] = append(want[key], line)
		fmt.Fprintf(&log, `{"received_at":%d,"request_id":%q,"tool":"t","actor":"user-%d"}`+"\n", line, id, line%700)
	}
	want[fmt.Sprint("crowd of ", len(want["crowd"]))] = want["crowd"][:1]
	delete(want, "crowd")
	for _, memory := range []int{0, 1 << 20, 256 << 20} {
		if got := grouped(t, log.String(), memory); !maps.EqualFunc(got, want, slices.Equal) {
			t.Errorf("memory %d: %d groups for %d", memory, len(got), len(want))
		}
	}
}
