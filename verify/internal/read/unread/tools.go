package unread

import (
	"fmt"
	"slices"
	"time"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/record"
)

// A line of a tool's log may be the arrival of a call that was denied up to so many seconds before or after it.
const (
	secondsBefore = 60
	secondsAfter  = 2
)

// A toolLine is a line of a tool's own log that names a tool, and neither a request nor a caller.
type toolLine struct {
	tool   string
	second int64
	place  model.Place
}

// secondOf returns 0 if the time is not known.
func secondOf(r *model.Record) int64 {
	if !r.IsTimed() {
		return 0
	}
	return r.Time / int64(time.Second)
}

// noteDenied files a denial under no name if it may be of any tool.
func (c *Collector) noteDenied(r *model.Record) {
	tool, second := r.Event.Tool, secondOf(r)
	if r.Event.Producer.LooseTool {
		tool = ""
	}
	if seconds := c.denied[tool]; len(seconds) == 0 || seconds[len(seconds)-1] != second {
		c.denied[tool] = append(seconds, second)
	}
}

// searchTools remarks on each line that names a tool at about the time when a call of it was denied.
func (s *Search) searchTools(newSink func() Sink) error {
	var lines []toolLine
	for _, c := range s.collectors {
		lines = append(lines, c.toolLines...)
	}
	if len(lines) == 0 {
		return nil
	}
	denied := map[string][]int64{}
	for _, c := range s.collectors {
		for tool, seconds := range c.denied {
			denied[tool] = append(denied[tool], seconds...)
		}
	}
	for _, seconds := range denied {
		slices.Sort(seconds)
	}
	sink, interner := newSink(), s.labels.NewInterner()
	for _, l := range lines {
		if isNear(denied[l.tool], l.second) || isNear(denied[""], l.second) {
			const doubt = "it names %s and no request, and may be the arrival of a denied call; " +
				"if such lines are no calls, give the file role: ignore and only_unread: true under sources"
			sink.Add(interner.Remark(record.Remark{Role: model.Unreadable, Reason: fmt.Sprintf(doubt, l.tool)}, l.place))
		}
	}
	return sink.Flush()
}

// isNear reports whether a line may follow from one of some denials, whose times are in order.
func isNear(denied []int64, second int64) bool {
	at, _ := slices.BinarySearch(denied, second-secondsBefore)
	return at < len(denied) && (second == 0 || denied[at] <= second+secondsAfter) || len(denied) > 0 && denied[0] == 0
}
