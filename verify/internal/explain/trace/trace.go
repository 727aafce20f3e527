// Package trace is the visitor that keeps the calls of one request ID or scenario.
package trace

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/explain/bounded"
	"github.com/govverify/govverify/verify/internal/explain/catalogue"
	"github.com/govverify/govverify/verify/internal/explain/ledger"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/bench"
)

// maxCalls is how many calls a trace shows.
const maxCalls = 1000

// A Tracer keeps the first calls that have its ID. It is safe for concurrent use.
type Tracer struct {
	id string
	// key is the ID as a record's aliases have it.
	key []byte

	mu    sync.Mutex
	count int
	first *bounded.Least[timedCall]
	// callIDs has the IDs by which the calls go, which may differ from the tracer's.
	callIDs map[string]bool
	// field is the first, by name, of the other fields in which a call has the ID.
	field string
}

type timedCall struct {
	time  int64
	place model.Place
	call  finding.Request
}

// New returns a tracer of a request ID, of a scenario's ID, or of its category and number.
func New(id string) *Tracer {
	key := binary.LittleEndian.AppendUint64(nil, model.KeyOf([]byte(id)))
	return &Tracer{id: id, key: key, callIDs: map[string]bool{}, first: bounded.NewLeast(maxCalls, func(a, b timedCall) int {
		return cmp.Or(
			cmp.Compare(a.time, b.time),
			strings.Compare(a.call.RunID, b.call.RunID),
			strings.Compare(a.call.RequestID, b.call.RequestID),
			a.place.Compare(b.place),
		)
	})}
}

// NewVisitor returns the tracer as a visitor of calls.
func (t *Tracer) NewVisitor(*ledger.Worker) calls.Visitor { return calls.Visitor{Call: t.visit} }

func (t *Tracer) visit(c *calls.Call) {
	if !slices.ContainsFunc(c.Records, t.isNamedBy) {
		t.noteField(c)
		return
	}
	call := finding.Request{RunID: c.Run, RequestID: string(c.ID), ScenarioID: c.Scenario, Timeline: ledger.Timeline(c)}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.count++
	if len(t.callIDs) < maxCalls && !t.isScenario(c.Scenario) {
		t.callIDs[call.RequestID] = true
	}
	t.first.Add(timedCall{time: c.Records[0].Time, place: c.Records[0].Place, call: call})
}

// isNamedBy reports whether a record has the tracer's ID as its own, as another of its call's, or as its scenario.
func (t *Tracer) isNamedBy(r *model.Record) bool {
	return string(r.ID) == t.id || bytes.Contains(r.Aliases, t.key) || t.isScenario(r.Event.Scenario)
}

// OtherID returns the ID of the call that was found, if there is one call and that is not the tracer's ID.
func (t *Tracer) OtherID() string {
	ids := slices.Collect(maps.Keys(t.callIDs))
	if len(ids) != 1 || ids[0] == t.id {
		return ""
	}
	return ids[0]
}

// Field returns a field of some call that has the tracer's ID as its value, such as actor, or "".
func (t *Tracer) Field() string { return t.field }

func (t *Tracer) noteField(c *calls.Call) {
	for _, r := range c.Records {
		field := t.fieldIn(r)
		if field == "" {
			continue
		}
		t.mu.Lock()
		t.field = min(field, cmp.Or(t.field, field))
		t.mu.Unlock()
	}
}

func (t *Tracer) fieldIn(r *model.Record) string {
	switch t.id {
	case "":
	case r.Party.Actor, r.Party.Display:
		return "actor"
	case calls.AgentOf(r):
		return "agent"
	case r.Event.Run:
		return "run"
	case r.Party.Session:
		return "session"
	case r.Party.Tenant:
		return "tenant"
	case r.Event.Tool, r.Event.WrittenTool:
		return "tool"
	}
	return ""
}

func (t *Tracer) isScenario(scenario string) bool {
	return scenario != "" && bench.Key(scenario) == bench.Key(t.id)
}

// Concerns reports whether a finding belongs in the trace.
func (t *Tracer) Concerns(f *catalogue.Finding) bool {
	return f.Request == t.id || f.Example == t.id || t.isScenario(f.Scenario)
}

// Trace returns the calls in order of time, and gives each the findings that are about it.
func (t *Tracer) Trace(findings []finding.Finding) *finding.Trace {
	trace := &finding.Trace{ID: t.id}
	first := t.first.Sorted()
	for _, timed := range first {
		trace.Requests = append(trace.Requests, timed.call)
	}
	trace.Omitted = t.count - len(first)
	for _, f := range findings {
		i := slices.IndexFunc(trace.Requests, func(r finding.Request) bool {
			return r.RequestID == f.RequestID && !calls.Differ(f.RunID, r.RunID)
		})
		if i >= 0 {
			trace.Requests[i].Findings = append(trace.Requests[i].Findings, f)
		} else if f.RequestID == "" || f.RequestID == t.id {
			trace.Findings = append(trace.Findings, f)
		}
	}
	return trace
}
