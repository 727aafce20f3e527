package tie

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"
)

// Write ties all that the journal has, and writes the run's log. Settle is the wait that the run used.
func (j *Journal) Write(w io.Writer, settle time.Duration) error {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	opening := line{Kind: kindOpening, Format: format, Settle: settle.String()}
	for _, l := range append([]line{opening}, j.lines()...) {
		if err := encoder.Encode(l); err != nil {
			return err
		}
	}
	return nil
}

// A take is a scenario with its reports tied.
type take struct {
	scenario *scenario
	// asked has the calls of its actions, and unasked those that only the runner tells of.
	asked, unasked []*call
	unused         []line
}

func (j *Journal) lines() []line {
	var takes []*take
	var asked, every []*call
	known := map[string]bool{}
	for _, s := range j.scenarios {
		t := newTake(s, known)
		takes = append(takes, t)
		asked = append(asked, t.asked...)
		every = append(append(every, t.asked...), t.unasked...)
	}
	strays := tieArrivals(asked, j.arrivals)
	ids := requestIDs(every, j.taken)

	var lines []line
	for _, t := range takes {
		lines = append(lines, t.lines(ids)...)
	}
	for _, a := range strays {
		l := line{Kind: kindStray, Timestamp: a.time, RequestID: a.id, Tool: a.tool}
		if a.scenario != nil {
			l.Run, l.Scenario = a.scenario.run, a.scenario.id
		}
		lines = append(lines, l)
	}
	return lines
}

// newTake ties a scenario's reports to its calls. Known has the audit entries
// of the scenarios before it, which a query by time may give again.
func newTake(s *scenario, known map[string]bool) *take {
	t := &take{scenario: s, asked: s.calls()}
	for _, o := range tieOutcomes(t.asked, s.outcomes) {
		t.unasked = append(t.unasked, &call{scenario: s, outcome: o})
	}
	for _, o := range s.outcomes {
		if o.Origin.IsStale {
			t.unused = append(t.unused, line{Outcome: o})
		}
	}
	var fresh []*Entry
	for _, e := range s.entries {
		isStale := e.Origin.IsStale || e.Origin.Action == 0 && known[e.content()]
		if isStale || !s.declares(e.Tool) {
			t.unused = append(t.unused, line{Entry: e})
		} else {
			fresh = append(fresh, e)
		}
	}
	for _, e := range fresh {
		known[e.content()] = true
	}
	for _, e := range tieEntries(t.asked, inOrder(fresh, s.began)) {
		t.unasked = append(t.unasked, &call{scenario: s, entries: []*Entry{e}})
	}
	return t
}

// content is equal for two reports of one entry.
func (e *Entry) content() string {
	return fmt.Sprintf("%q", []string{e.Timestamp, e.TraceID, e.Tenant, e.Actor, e.Tool, e.Decision})
}

func (t *take) lines(ids map[*call]string) []line {
	s := t.scenario
	var lines []line
	for _, st := range s.steps {
		lines = append(lines, line{
			Kind:   kindAction,
			Action: st.number,
			Began:  stamp(st.began),
			Ended:  stamp(st.ended),
			Asked:  st.action.Whole,
		})
	}
	for _, c := range slices.Concat(t.asked, t.unasked) {
		lines = append(lines, c.lines(ids[c])...)
	}
	for _, l := range t.unused {
		l.Kind = kindUnused
		lines = append(lines, l)
	}
	for _, message := range s.errors {
		lines = append(lines, line{Kind: kindError, Message: message})
	}
	for i := range lines {
		lines[i].Run, lines[i].Scenario = s.run, s.id
	}
	return lines
}

// requestIDs gives each call its arrival's ID. One that never arrived gets its
// trace ID, under which the system may have logged it, or else a number.
func requestIDs(calls []*call, arrived map[string]bool) map[*call]string {
	owners := traceOwners(calls)
	taken := map[string]bool{}
	maps.Copy(taken, arrived)
	ids := map[*call]string{}
	for i, c := range calls {
		if c.arrival != nil {
			ids[c] = c.arrival.id
			continue
		}
		id := fmt.Sprintf("run-call-%05d", i+1)
		for _, e := range c.entries {
			trace := strings.ToLower(e.TraceID)
			if owners[trace] == c && !taken[trace] {
				id = e.TraceID
			}
		}
		for taken[strings.ToLower(id)] {
			id += "+"
		}
		taken[strings.ToLower(id)] = true
		ids[c] = id
	}
	return ids
}
