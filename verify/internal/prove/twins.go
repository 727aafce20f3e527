package prove

import (
	"bytes"
	"cmp"
	"math"
	"slices"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
)

// wholeBaseline is how many arrivals show that a baseline was really run against the fixture.
const wholeBaseline = 100

// A Twin is an arrival under a baseline's run ID that has the request ID, the tool and the time of a governed run's
// denial. A baseline is not judged, so a wrong run ID is all that it takes to hide a bypass.
type Twin struct {
	Denial *Call
	// Run and At are those of the arrival.
	Run string
	At  finding.Location
}

// TwinDefect is the ID of the defect that twins are reported under.
const TwinDefect = "record-ambiguous.baseline-twin"

// Story says what the logs have.
func (t Twin) Story() string {
	return t.Denial.Name() + " was denied, and at that time a call with its ID arrived under the run ID " + t.Run
}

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

// A twinFinder relies on the calls of one request ID being visited one after another.
type twinFinder struct {
	id       []byte
	skew     int64
	arrivals []baselineArrival
	denials  []*Call

	twins     []Twin
	baselines map[string]period
}

func (f *twinFinder) addBaseline(c *calls.Call) {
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

func (f *twinFinder) addGoverned(c *calls.Call, call *Call) {
	if call.Decision != nil && !call.WasAllowed() {
		f.moveTo(c)
		f.denials = append(f.denials, call)
	}
}

func (f *twinFinder) moveTo(c *calls.Call) {
	if !bytes.EqualFold(f.id, c.ID) {
		f.flush()
		f.id = append(f.id[:0], c.ID...)
		f.skew = int64(c.Evidence.Settings.Skew)
	}
}

// flush holds the denials of the last request ID against its arrivals.
func (f *twinFinder) flush() {
	for _, denial := range f.denials {
		i := slices.IndexFunc(f.arrivals, func(a baselineArrival) bool {
			isThen := a.time == 0 || denial.Time == 0 || math.Abs(float64(a.time-denial.Time)) <= float64(f.skew)
			return isThen && !calls.Differ(a.tool, denial.Who.Tool)
		})
		if i >= 0 {
			f.twins = append(f.twins, Twin{Denial: denial, Run: f.arrivals[i].run, At: f.arrivals[i].at})
		}
	}
	f.arrivals, f.denials = f.arrivals[:0], f.denials[:0]
}

// findTwins gathers the finders' twins. It leaves out those of a whole baseline that ran just before or after the
// governed run: where request IDs restart, two quick runs have the same IDs within seconds of each other.
func findTwins(finders []*twinFinder, calls []*Call) (twins []Twin) {
	periods := map[string]period{}
	for _, f := range finders {
		f.flush()
		twins = append(twins, f.twins...)
		for run, p := range f.baselines {
			periods[run] = periods[run].join(p)
		}
	}
	for _, c := range calls {
		periods[c.Run] = periods[c.Run].join(period{from: c.Time, to: c.Time, calls: 1})
	}
	twins = slices.DeleteFunc(twins, func(t Twin) bool {
		baseline, governed := periods[t.Run], periods[t.Denial.Run]
		isApart := baseline.to < governed.from || governed.to < baseline.from
		return baseline.calls >= wholeBaseline && baseline.from != 0 && isApart
	})
	slices.SortFunc(twins, func(a, b Twin) int { return cmp.Or(byPlace(a.Denial, b.Denial), a.At.Line-b.At.Line) })
	return twins
}
