package explain

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/phrase"
	"github.com/govverify/govverify/verify/internal/read/record"
	"github.com/govverify/govverify/verify/internal/read/secret"
)

const (
	// MaxEvents is how many events an audit can hold.
	MaxEvents = 200_000
	// maxEventText is how many bytes of an event's line are kept.
	maxEventText = 300
	// nearestEvents is how many events stand beside a defect's first call, and as many beside its last.
	nearestEvents = 3
)

// Events holds the lines of context that have a time and name no call, such as deploys. It is safe for concurrent use.
type Events struct {
	mu  sync.Mutex
	all []event // It stops growing at one over MaxEvents.
}

type event struct {
	place        model.Place
	time         int64
	source, text string
}

// Add keeps an event.
func (e *Events) Add(place model.Place, time int64, source string, line []byte) {
	text := secret.Mask(string(line[:min(len(line), record.MaxValue)]))
	if len(text) > maxEventText {
		text = text[:maxEventText] + "…"
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if !e.IsOverLimit() {
		e.all = append(e.all, event{place: place, time: time, source: source, text: text})
	}
}

// IsOverLimit reports whether there were more than MaxEvents. None is then shown.
func (e *Events) IsOverLimit() bool { return len(e.all) > MaxEvents }

// near returns the events that lie nearest to a defect's first and last call, in order of time.
func (e *Events) near(d *finding.Defect, in *evidence.Evidence) (events []finding.Event) {
	first, errFirst := time.Parse(time.RFC3339Nano, d.FirstSeen)
	last, errLast := time.Parse(time.RFC3339Nano, d.LastSeen)
	if errFirst != nil || errLast != nil || e.IsOverLimit() {
		return nil
	}
	// Where calls are rare, a defect may have begun long before its first one.
	reach := min(max(5*last.Sub(first)/time.Duration(max(d.Requests, 1)), time.Hour), 24*time.Hour)
	distance := func(to time.Time, v event) time.Duration { return time.Unix(0, v.time).Sub(to).Abs() }
	var chosen []event
	for _, moment := range []time.Time{first, last} {
		near := slices.DeleteFunc(slices.Clone(e.all), func(v event) bool { return distance(moment, v) > reach })
		slices.SortFunc(near, func(a, b event) int {
			return cmp.Or(cmp.Compare(distance(moment, a), distance(moment, b)), a.place.Compare(b.place))
		})
		chosen = append(chosen, near[:min(len(near), nearestEvents)]...)
	}
	slices.SortFunc(chosen, func(a, b event) int { return cmp.Or(cmp.Compare(a.time, b.time), a.place.Compare(b.place)) })
	for _, v := range slices.Compact(chosen) {
		moment, call := first, "the first call"
		if distance(last, v) < distance(first, v) {
			moment, call = last, "the last call"
		}
		side := " after "
		if v.time < moment.UnixNano() {
			side = " before "
		}
		events = append(events, finding.Event{
			Location: in.Locate(v.place), Source: v.source, Time: phrase.Time(v.time), Text: v.text,
			When: phrase.Duration(int64(distance(moment, v))) + side + call,
		})
	}
	return events
}
