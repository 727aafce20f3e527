package bounded

import (
	"slices"
	"time"
)

// maxIntervals is how many intervals a Histogram has at most.
const maxIntervals = 200

// A Histogram counts moments in intervals of one length, which grows as their span
// does. Intervals are aligned to 1970, and each length is a multiple of the one
// before, so the order of the moments does not matter. The zero value is empty.
type Histogram struct {
	length time.Duration
	// first is the number of the first interval, counted from 1970.
	first  int64
	counts []int
}

// longer returns the next length of an interval.
func longer(length time.Duration) time.Duration {
	const ms, s, m, h = time.Millisecond, time.Second, time.Minute, time.Hour
	for _, next := range [...]time.Duration{
		ms, 5 * ms, 10 * ms, 50 * ms, 100 * ms, 500 * ms, s, 5 * s, 10 * s, 30 * s, m, 5 * m, 10 * m, 30 * m, h, 3 * h,
	} {
		if next > length {
			return next
		}
	}
	return 2 * length
}

// floorDiv rounds down, also before 1970.
func floorDiv(a, b int64) int64 {
	if a < 0 {
		return (a+1)/b - 1
	}
	return a / b
}

// Add counts a moment, in nanoseconds since 1970.
func (h *Histogram) Add(moment int64) {
	if h.length == 0 {
		h.length = longer(0)
	}
	h.add(floorDiv(moment, int64(h.length)), 1)
}

// add counts n moments in the interval with a number.
func (h *Histogram) add(interval int64, n int) {
	if len(h.counts) == 0 {
		h.first = interval
	}
	for max(interval, h.first+int64(len(h.counts))-1)-min(interval, h.first) >= maxIntervals {
		interval = floorDiv(interval, h.lengthen())
	}
	if interval < h.first {
		h.counts = slices.Insert(h.counts, 0, make([]int, h.first-interval)...)
		h.first = interval
	}
	for interval >= h.first+int64(len(h.counts)) {
		h.counts = append(h.counts, 0)
	}
	h.counts[interval-h.first] += n
}

// lengthen goes on to the next length, and returns how many intervals became one.
func (h *Histogram) lengthen() int64 {
	old := *h
	*h = Histogram{length: longer(old.length)}
	factor := int64(h.length / old.length)
	for i, n := range old.counts {
		h.add(floorDiv(old.first+int64(i), factor), n)
	}
	return factor
}

// Merge counts the moments of another histogram.
func (h *Histogram) Merge(other *Histogram) { h.merge(other, 1) }

// Cover widens the histogram to the span of another, and counts nothing.
func (h *Histogram) Cover(other *Histogram) { h.merge(other, 0) }

func (h *Histogram) merge(other *Histogram, weight int) {
	if h.length == 0 {
		h.length = other.length
	}
	for h.length < other.length {
		h.lengthen()
	}
	for i, n := range other.counts {
		h.add(floorDiv(other.first+int64(i), int64(h.length/other.length)), weight*n)
	}
}

// Intervals returns the beginning of the first interval, the length of each, and their counts.
func (h *Histogram) Intervals() (start time.Time, length time.Duration, counts []int) {
	return time.UnixMilli(h.first * h.length.Milliseconds()).UTC(), h.length, h.counts
}
