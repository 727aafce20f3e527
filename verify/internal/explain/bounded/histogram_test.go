package bounded

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAHistogramIsExactInAnyOrderAndAnySplit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		origin, span := random.Int64N(4e18)-2e18, int64(1)<<random.IntN(61)
		moments := make([]int64, 1+random.IntN(300))
		for i := range moments {
			moments[i] = origin + random.Int64N(span)
		}
		var whole, merged Histogram
		var parts [3]Histogram
		for _, moment := range moments {
			whole.Add(moment)
		}
		for _, i := range random.Perm(len(moments)) {
			parts[random.IntN(len(parts))].Add(moments[i])
		}
		for i := range parts {
			merged.Merge(&parts[i])
		}

		start, length, counts := whole.Intervals()
		want := make([]int, len(counts))
		for _, moment := range moments {
			want[(moment-start.UnixNano())/int64(length)]++
		}
		if len(counts) > maxIntervals || !slices.Equal(counts, want) {
			t.Fatalf("in intervals of %s the counts are %v, want %v", length, counts, want)
		}
		if merged.length != whole.length || merged.first != whole.first || !slices.Equal(merged.counts, counts) {
			t.Fatalf("merged from parts it is %v, and whole %v", merged, whole)
		}
	}
}

func TestAHistogramSpansTheEndsOfTime(t *testing.T) {
	var all, one Histogram
	all.Add(math.MinInt64)
	all.Add(math.MaxInt64)
	one.Add(math.MaxInt64)
	one.Cover(&all)
	last := len(all.counts) - 1
	if len(one.counts) != len(all.counts) || all.counts[0] != 1 || one.counts[0] != 0 || one.counts[last] != 1 {
		t.Errorf("all has %v, and one has %v", all.counts, one.counts)
	}
}
