package sorter

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

type item struct {
	key  Key
	text string
}

// randomItems has many equal keys, some empty items, and some that are larger than a block.
func randomItems(seed uint64, n int) []item {
	random := rand.New(rand.NewPCG(seed, 0))
	items := make([]item, n)
	for i := range items {
		items[i].key = Key{Major: random.Uint64N(200), Minor: random.Uint64N(3)}
		items[i].text = strings.Repeat(fmt.Sprint(random.IntN(1000)), random.IntN(30))
		if random.IntN(10_000) == 0 {
			items[i].text = strings.Repeat("long", blockSize)
		}
	}
	return items
}

func filled(t *testing.T, memory, writers int, items []item) *Sorter {
	t.Helper()
	s := New(memory, writers)
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	for range writers {
		s.NewWriter()
	}
	for i, it := range items {
		s.writers[i%writers].Add(it.key, []byte(it.text))
	}
	return s
}

func TestTheOrderIsTheSameUnderAnyLimit(t *testing.T) {
	items := randomItems(1, 60_000)
	want := slices.SortedFunc(slices.Values(items), func(a, b item) int {
		return cmp.Or(a.key.Compare(b.key), strings.Compare(a.text, b.text))
	})
	for _, c := range []struct{ memory, writers, leastRuns int }{{1 << 30, 1, 0}, {1 << 20, 3, 2}, {0, 2, leastFanIn}} {
		s := filled(t, c.memory, c.writers, items)
		if runs := len(s.writers[0].runs); runs < c.leastRuns {
			t.Errorf("%+v: the first writer made only %d runs", c, runs)
		}
		var got []item
		err := s.Each(t.Context(), func(key Key, text []byte) error {
			got = append(got, item{key, string(text)})
			return nil
		})
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%+v: %d items of %d, or another order; error %v", c, len(got), len(want), err)
		}
	}
}

func TestSignedKeepsTheOrder(t *testing.T) {
	numbers := []int64{math.MinInt64, -1, 0, 1, math.MaxInt64}
	for i, n := range numbers {
		if Unsigned(Signed(n)) != n || i > 0 && Signed(numbers[i-1]) >= Signed(n) {
			t.Errorf("%d is out of order, or does not come back", n)
		}
	}
}

func TestAFailureToSpillIsNotSilent(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing")
	t.Setenv("TMPDIR", missing)
	t.Setenv("TMP", missing)
	s := filled(t, 0, 1, randomItems(2, 5000))
	err := s.Each(t.Context(), func(Key, []byte) error { return nil })
	if err == nil || !strings.Contains(err.Error(), "scratch file") {
		t.Errorf("got %v", err)
	}
}

func TestAnEndedContextStopsTheMerge(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	visited := 0
	err := filled(t, 1<<30, 1, randomItems(3, 3*cancelInterval)).Each(ctx, func(Key, []byte) error {
		visited++
		cancel()
		return nil
	})
	if !errors.Is(err, context.Canceled) || visited > cancelInterval {
		t.Errorf("got %v after %d items", err, visited)
	}
}

func TestATableFindsItsKeysInMemoryAndOnDisk(t *testing.T) {
	var items []item
	for i := range uint64(1000) {
		items = append(items, item{key: Key{Major: 10 + 2*i, Minor: i}})
	}
	for _, memory := range []int{0, 2 * pageSize, 1 << 20} {
		table, err := NewTable(t.Context(), filled(t, memory, 2, items), memory)
		if err != nil || table.Len() != len(items) || len(table.held) > memory {
			t.Fatalf("memory %d: %d keys, %d bytes held, error %v", memory, table.Len(), len(table.held), err)
		}
		for major := range uint64(2020) {
			minor, found, err := table.Find(major)
			want := major >= 10 && major < 2010 && major%2 == 0
			if err != nil || found != want || found && minor != (major-10)/2 {
				t.Fatalf("memory %d, key %d: got %d, %v, %v", memory, major, minor, found, err)
			}
		}
		if err := table.Close(); err != nil {
			t.Error(err)
		}
	}
}

func BenchmarkSort(b *testing.B) {
	text := bytes.Repeat([]byte("x"), 200)
	for b.Loop() {
		s := New(32<<20, 1)
		w := s.NewWriter()
		for range 200_000 {
			w.Add(Key{Major: rand.Uint64()}, text)
		}
		if err := errors.Join(s.Each(b.Context(), func(Key, []byte) error { return nil }), s.Close()); err != nil {
			b.Fatal(err)
		}
	}
}
