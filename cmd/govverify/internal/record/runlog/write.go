package runlog

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/govverify/govverify/verify/suite"
)

// Requests gives, for each run ID, the request IDs of each scenario's actions that make calls.
type Requests map[string][][][]string

// Write pairs all that the journal has, and writes the run's log. Settle is the wait that the run used.
func (j *Journal) Write(w io.Writer, settle time.Duration) (Requests, error) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	lines, requests := j.lines()
	opening := line{Kind: suite.LineOpening, Format: suite.LogFormat, Settle: settle.String()}
	for _, l := range append([]line{opening}, lines...) {
		if err := encoder.Encode(l); err != nil {
			return nil, err
		}
	}
	return requests, nil
}

func (t *attempt) requests(ids map[*call]string) [][]string {
	byAction := [][]string{}
	for i, c := range t.asked {
		if i == 0 || c.step != t.asked[i-1].step {
			byAction = append(byAction, nil)
		}
		byAction[len(byAction)-1] = append(byAction[len(byAction)-1], ids[c])
	}
	return byAction
}

// An attempt is a scenario with its reports paired.
type attempt struct {
	*scenario
	// asked has the calls of its actions, and unasked those that only the runner tells of.
	asked, unasked []*call
	unused         []line
}

func (j *Journal) lines() ([]line, Requests) {
	var attempts []*attempt
	var asked, every []*call
	known := map[string]bool{}
	for _, s := range j.scenarios {
		t := newAttempt(s, known)
		attempts = append(attempts, t)
		asked = append(asked, t.asked...)
		every = append(append(every, t.asked...), t.unasked...)
	}
	strays := pairArrivals(asked, j.arrivals)
	ids := requestIDs(every, j.taken, cmp.Or(j.Name, "run"))

	var lines []line
	requests := Requests{}
	for _, t := range attempts {
		requests[t.run] = append(requests[t.run], t.requests(ids))
		lines = append(lines, t.lines(ids)...)
	}
	for _, a := range strays {
		l := line{Kind: suite.LineStray, Timestamp: a.time, RequestID: a.id, Tool: a.tool}
		if a.scenario != nil {
			l.Run, l.Scenario = a.scenario.run, a.scenario.id
		}
		lines = append(lines, l)
	}
	return lines, requests
}

// newAttempt pairs a scenario's reports with its calls. Known has the audit entries
// of the scenarios before it, which a query by time may give again.
func newAttempt(s *scenario, known map[string]bool) *attempt {
	t := &attempt{scenario: s, asked: s.calls()}
	for _, o := range pairOutcomes(t.asked, s.outcomes) {
		t.unasked = append(t.unasked, &call{scenario: s, outcome: o})
	}
	for _, o := range s.outcomes {
		if o.Origin.IsStale {
			t.unused = append(t.unused, line{Kind: suite.LineUnused, Outcome: o})
		}
	}
	var fresh []*Entry
	for _, e := range s.entries {
		isStale := e.Origin.IsStale || e.Origin.Action == 0 && known[e.content()]
		if isStale || !s.declares(e.Tool) {
			t.unused = append(t.unused, line{Kind: suite.LineUnused, Entry: e})
		} else {
			fresh = append(fresh, e)
		}
	}
	for _, e := range fresh {
		known[e.content()] = true
	}
	for _, e := range pairEntries(t.asked, inOrder(fresh, s.began)) {
		t.unasked = append(t.unasked, &call{scenario: s, entries: []*Entry{e}})
	}
	return t
}

// content is equal for two reports of one entry.
func (e *Entry) content() string {
	return fmt.Sprintf("%q", []string{e.Timestamp, e.TraceID, e.Tenant, e.Actor, e.Tool, e.Decision})
}

func (t *attempt) lines(ids map[*call]string) []line {
	var lines []line
	for _, st := range t.steps {
		lines = append(lines, line{
			Kind:   suite.LineAction,
			Action: st.number,
			Began:  stamp(st.began),
			Ended:  stamp(st.ended),
			Asked:  st.action.Whole,
		})
	}
	for _, c := range slices.Concat(t.asked, t.unasked) {
		lines = append(lines, c.lines(ids[c])...)
	}
	lines = append(lines, t.unused...)
	for _, message := range t.errors {
		lines = append(lines, line{Kind: suite.LineError, Message: message})
	}
	for i := range lines {
		lines[i].Run, lines[i].Scenario = t.run, t.id
	}
	return lines
}

// requestIDs gives each call its arrival's ID. One that never arrived gets its
// trace ID, under which the system may have logged it, or else a number.
func requestIDs(calls []*call, arrived map[string]bool, prefix string) map[*call]string {
	owners := traceOwners(calls)
	taken := map[string]bool{}
	maps.Copy(taken, arrived)
	ids := map[*call]string{}
	for i, c := range calls {
		if c.arrival != nil {
			ids[c] = c.arrival.id
			continue
		}
		id := fmt.Sprintf("%s-call-%05d", prefix, i+1)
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
