package verify_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/govverify/govverify/verify"
	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/read/benchfile"
)

// An entry is one line of a log, as JSON values by key. It is nil for a line that is not there.
type entry map[string]json.RawMessage

// get returns a string field, or nothing.
func (e entry) get(key string) (text string) {
	// A field that is absent or no string leaves the text empty.
	_ = json.Unmarshal(e[key], &text)
	return text
}

// set changes a field, if the line has it.
func (e entry) set(key, text string) {
	if e[key] != nil {
		e[key] = toJSON(text)
	}
}

func (e entry) list(key string) (items []string) {
	_ = json.Unmarshal(e[key], &items)
	return items
}

func (e entry) timeKey() string {
	if e["received_at"] != nil {
		return "received_at"
	}
	return "timestamp"
}

func (e entry) time() time.Time {
	at, _ := time.Parse(time.RFC3339Nano, e.get(e.timeKey()))
	return at
}

func (e entry) setTime(at time.Time) { e.set(e.timeKey(), at.Format(time.RFC3339Nano)) }

func toJSON[T any](value T) json.RawMessage {
	text, _ := json.Marshal(value)
	return text
}

// A loggedCall is what the three logs have of one call.
type loggedCall struct {
	decision, arrival, receipt entry
	// scenario is the one that made the call, whatever its lines say.
	scenario *bench.Scenario
}

// entries returns the lines that the call has.
func (c *loggedCall) entries() []entry {
	return slices.DeleteFunc([]entry{c.decision, c.arrival, c.receipt}, func(e entry) bool { return e == nil })
}

// set changes a field in every line that has it, so that the logs still agree.
func (c *loggedCall) set(key, text string) {
	for _, e := range c.entries() {
		e.set(key, text)
	}
}

func (c *loggedCall) shift(by time.Duration) {
	for _, e := range c.entries() {
		e.setTime(e.time().Add(by))
	}
}

func (c *loggedCall) clone() *loggedCall {
	return &loggedCall{
		decision: maps.Clone(c.decision),
		arrival:  maps.Clone(c.arrival),
		receipt:  maps.Clone(c.receipt),
		scenario: c.scenario,
	}
}

// A transcript is the calls of a lab's logs, in a form that is easy to alter.
type transcript struct{ calls []*loggedCall }

func (l *lab) transcript() *transcript {
	byID := func(log string) map[string]entry {
		entries := map[string]entry{}
		for _, e := range l.entries(log) {
			entries[e.get("request_id")] = e
		}
		return entries
	}
	arrivalByID, receiptByID := byID(fixture), byID(receipts)
	t := new(transcript)
	for _, decision := range l.entries(decisions) {
		id := decision.get("request_id")
		t.calls = append(t.calls, &loggedCall{
			decision: decision,
			arrival:  arrivalByID[id],
			receipt:  receiptByID[id],
			scenario: benchfile.Embedded().Find(decision.get("scenario_id")),
		})
	}
	return t
}

func (l *lab) entries(log string) (entries []entry) {
	for line := range strings.Lines(l.files[log]) {
		var e entry
		l.must(json.Unmarshal([]byte(line), &e))
		entries = append(entries, e)
	}
	return entries
}

func (t *transcript) clone() *transcript {
	copied := new(transcript)
	for _, c := range t.calls {
		copied.calls = append(copied.calls, c.clone())
	}
	return copied
}

func (t *transcript) each(change func(entry)) {
	for _, c := range t.calls {
		for _, e := range c.entries() {
			change(e)
		}
	}
}

// untag leaves only the fields that any gateway logs.
func (t *transcript) untag() {
	t.each(func(e entry) {
		delete(e, "run_id")
		delete(e, "scenario_id")
	})
}

// useTranscript replaces the lab's logs.
func (l *lab) useTranscript(t *transcript) {
	texts := map[string]*strings.Builder{decisions: {}, fixture: {}, receipts: {}}
	for _, c := range t.calls {
		for log, e := range map[string]entry{decisions: c.decision, fixture: c.arrival, receipts: c.receipt} {
			if e != nil {
				texts[log].Write(append(toJSON(e), '\n'))
			}
		}
	}
	for log, text := range texts {
		l.files[log] = text.String()
	}
	l.written = false
}

// auditTranscript audits the lab with other logs. It leaves out the schema, which would take most of the time.
func (l *lab) auditTranscript(t *transcript) *finding.Report {
	l.Helper()
	l.useTranscript(t)
	report, err := verify.Bundle(l.Context(), l.write(), l.options)
	l.must(err)
	return report
}
