package prove

import (
	"bytes"
	"cmp"
	"math"
	"slices"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/prove/check"
)

// wholeBaseline is how many arrivals show that a baseline was really run against the fixture.
const wholeBaseline = 100

type baselineArrival struct {
	run, tool string
	time      int64
	at        finding.Location
}

// A period is when a run's calls were made.
type period struct {
	from, to int64
	calls    int
}

func (p period) join(q period) period {
	if p.calls == 0 {
		return q
	}
	return period{from: min(p.from, q.from), to: max(p.to, q.to), calls: p.calls + q.calls}
}

// A strayFinder relies on the calls of one request ID being visited one after another.
type strayFinder struct {
	id       []byte
	skew     int64
	arrivals []baselineArrival
	denials  []*check.Call

	strays    []check.Stray
	baselines map[string]period
}

func (f *strayFinder) addBaseline(c *calls.Call) {
	f.moveTo(c)
	if f.baselines == nil {
		f.baselines = map[string]period{}
	}
	for _, r := range slices.Concat(c.Arrivals, c.Executions) {
		at := c.Evidence.Locate(r.Place)
		f.arrivals = append(f.arrivals, baselineArrival{run: c.Run, tool: r.Event.Tool, time: r.Time, at: at})
	}
	if c.Ran() {
		last := c.Executions[len(c.Executions)-1]
		f.baselines[c.Run] = f.baselines[c.Run].join(period{from: c.Executions[0].Time, to: last.Time, calls: 1})
	}
}

func (f *strayFinder) addGoverned(c *calls.Call, call *check.Call) {
	if call.Decision != nil && !call.WasAllowed() {
		f.moveTo(c)
		f.denials = append(f.denials, call)
	}
}

func (f *strayFinder) moveTo(c *calls.Call) {
	if !bytes.EqualFold(f.id, c.ID) {
		f.flush()
		f.id = append(f.id[:0], c.ID...)
		f.skew = int64(c.Evidence.Settings.Skew)
	}
}

// flush holds the denials of the last request ID against its arrivals.
func (f *strayFinder) flush() {
	for _, denial := range f.denials {
		i := slices.IndexFunc(f.arrivals, func(a baselineArrival) bool {
			isThen := a.time == 0 || denial.Time == 0 || math.Abs(float64(a.time-denial.Time)) <= float64(f.skew)
			return isThen && !calls.Differ(a.tool, denial.Who.Tool)
		})
		if i >= 0 {
			f.strays = append(f.strays, check.Stray{Denial: denial, Run: f.arrivals[i].run, At: f.arrivals[i].at})
		}
	}
	f.arrivals, f.denials = f.arrivals[:0], f.denials[:0]
}

// findStrays gathers the finders' strays. It leaves out those of a whole baseline that ran just before or after the
// governed run: where request IDs restart, two quick runs have the same IDs within seconds of each other.
func findStrays(finders []*strayFinder, calls []*check.Call) (strays []check.Stray) {
	periods := map[string]period{}
	for _, f := range finders {
		f.flush()
		strays = append(strays, f.strays...)
		for run, p := range f.baselines {
			periods[run] = periods[run].join(p)
		}
	}
	for _, c := range calls {
		periods[c.Run] = periods[c.Run].join(period{from: c.Time, to: c.Time, calls: 1})
	}
	strays = slices.DeleteFunc(strays, func(t check.Stray) bool {
		baseline, governed := periods[t.Run], periods[t.Denial.Run]
		isApart := baseline.to < governed.from || governed.to < baseline.from
		return baseline.calls >= wholeBaseline && baseline.from != 0 && isApart
	})
	slices.SortFunc(strays, func(a, b check.Stray) int {
		return cmp.Or(check.ByTime(a.Denial, b.Denial), a.At.Line-b.At.Line)
	})
	return strays
}
