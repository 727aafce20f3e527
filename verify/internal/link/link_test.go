package link_test

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/govverify/govverify/verify/internal/link"
	"github.com/govverify/govverify/verify/internal/link/search"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/read/record"
)

// These are the files of the tests. The user has named none of them.
const (
	gateway = iota
	otherGateway
	tool
	proxy
)

var (
	native     = &model.Producer{Name: "native", IsNative: true}
	engine     = &model.Producer{Name: "engine", LooseTool: true}
	transcript = &model.Producer{Name: "agent", SkipsAllows: true}
)

// An entry is a record that a test can change. It has no ID at first.
type entry struct{ model.Record }

func logged(file int, role model.Role, effect model.Effect, second int) entry {
	return entry{model.Record{
		Time: int64(second) * 1e9, Place: model.Place{File: file}, Party: new(model.Party),
		Event: &model.Event{Role: role, Effect: effect, Producer: native, Tool: "read"},
	}}
}

func allow(second int) entry   { return logged(gateway, model.Decision, model.Yes, second) }
func deny(second int) entry    { return logged(gateway, model.Decision, model.No, second) }
func arrival(second int) entry { return logged(tool, model.Arrival, model.Yes, second) }
func invoked(second int) entry { return logged(proxy, model.Receipt, model.Yes, second) }
func unsent(second int) entry  { return logged(proxy, model.Receipt, model.No, second) }
func note(second int) entry    { return logged(proxy, model.Context, model.Unknown, second) }

func (e entry) under(id string) entry        { e.ID = []byte(id); return e }
func (e entry) elsewhere() entry             { e.Place.File = otherGateway; return e }
func (e entry) from(p *model.Producer) entry { e.Event.Producer = p; return e }
func (e entry) of(tool string) entry         { e.Event.Tool = tool; return e }
func (e entry) by(actor string) entry        { e.Party.Actor = actor; return e }
func (e entry) forTenant(id string) entry    { e.Party.Tenant = id; return e }
func (e entry) inRun(run string) entry       { e.Event.Run = run; return e }
func (e entry) inSession(id string) entry    { e.Party.Session = id; return e }
func (e entry) inTrace(id string) entry      { e.Trace = model.KeyOf([]byte(id)); return e }
func (e entry) inStream(name string) entry   { e.Event.Source = name; return e }

func (e entry) alias(id string) entry {
	e.Aliases = binary.LittleEndian.AppendUint64(e.Aliases, model.KeyOf([]byte(id)))
	return e
}

func (e entry) with(arguments string) entry {
	e.Arguments = new(record.Matcher).AppendArguments(nil, nil, nil, []byte(arguments))
	return e
}

// hashing gives the record the SHA-256 of some text as its arguments_hash.
func (e entry) hashing(text string) entry {
	hash := fmt.Appendf(nil, `"%x"`, sha256.Sum256([]byte(text)))
	e.Arguments, e.IsHashOnly = new(record.Matcher).AppendArguments(nil, hash, nil, nil), true
	return e
}

// These are two sets of arguments.
const pathA, pathB = `{"path":"a"}`, `{"path":"b"}`

// A shelf is a codec that packs a record as its line, and keeps the records themselves.
type shelf []entry

func (s shelf) at(packed []byte) model.Record { return s[binary.LittleEndian.Uint16(packed)-1].Record }
func (s shelf) Aliases(packed []byte) []byte  { return s.at(packed).Aliases }
func (s shelf) NewComparer() model.Comparer   { return new(record.Matcher) }

func (s shelf) Append(out []byte, r *model.Record) []byte {
	return binary.LittleEndian.AppendUint16(out, uint16(r.Place.Line))
}

func (s shelf) Unpack(packed []byte, r *model.Record, _ *model.Buffer) {
	key, link := r.Key, r.Link
	*r = s.at(packed)
	r.Key, r.Link = key, link
}

// stored puts some entries on the lines 1, 2 and so on, and returns a store of them.
func stored(t *testing.T, entries []entry) *link.Store {
	t.Helper()
	store := link.NewStore(shelf(entries), 16<<20, 1)
	t.Cleanup(func() { _ = store.Close() })
	out := store.NewWriter()
	for i := range entries {
		r := &entries[i].Record
		r.Place.Line, r.Key = i+1, model.KeyOf(r.ID)
		if len(r.ID) == 0 {
			r.Key = model.KeyOfValue(i)
		}
		out.Add(r)
	}
	if err := out.Flush(); err != nil {
		t.Fatal(err)
	}
	return store
}

// evidenceOf returns what the reader would say of the entries' files, with the default window and clock skew.
func evidenceOf(entries []entry) *evidence.Evidence {
	e := &evidence.Evidence{Files: []evidence.File{{Log: gateway}, {Log: otherGateway}, {Log: tool}, {Log: proxy}}}
	e.Settings = evidence.Settings{Skew: 2 * time.Second, LinkWindow: 5 * time.Second}
	e.Baselines, e.Deciders = map[string]bool{"vanilla": true}, map[string]bool{transcript.Name: true}
	for _, r := range entries {
		f, role := e.FileOf(&r.Record), r.Event.Role
		f.HasAliases = f.HasAliases || len(r.Aliases) > 0
		f.HasTraceAsID = f.HasTraceAsID || r.Trace == r.Key
		if !role.IsLog() {
			continue
		}
		e.Records[role]++
		f.Records[role]++
		if len(r.ID) == 0 {
			continue
		}
		f.Named[role]++
		if side := e.SideOf(&r.Record); !slices.Contains(e.Sides, side) {
			e.Sides = append(e.Sides, side)
		}
	}
	return e
}

// groupsIn describes each group of a store, and sorts the descriptions.
func groupsIn(t *testing.T, store *link.Store, describe func(link.Group) string) string {
	t.Helper()
	var groups []string
	visit := func(g link.Group) { groups = append(groups, describe(g)) }
	if err := store.Each(t.Context(), func() func(link.Group) { return visit }, nil); err != nil {
		t.Fatal(err)
	}
	slices.Sort(groups)
	return strings.Join(groups, " | ")
}

func linesAndLink(g link.Group) string {
	var words []string
	for _, r := range g.Records {
		words = append(words, strconv.Itoa(r.Place.Line))
	}
	slices.Sort(words)
	links := [...]string{"exact", "chained", "inferred", "late", "vague", "pooled", "contested", "refused"}
	return strings.Join(append(words, links[g.Records[0].Link]), " ")
}

// A linking says how a test's records are linked. Its zero value stands for the usual evidence and the real search.
type linking struct {
	change     func(*evidence.Evidence)
	doubted    map[evidence.Side]bool
	executions func(*link.Inference) error
	receipts   func(*link.Inference) []*link.Event
}

// A row is some records, and the lines and the link of each group that they should make.
type row struct {
	entries []entry
	want    string
}

// expect chains and pairs the records of each row, and compares the groups with those wanted.
func (l linking) expect(t *testing.T, rows map[string]row) {
	t.Helper()
	proposals := link.Search{Executions: search.Executions, Receipts: search.Receipts}
	if l.executions != nil {
		proposals.Executions = l.executions
	}
	if l.receipts != nil {
		proposals.Receipts = l.receipts
	}
	for name, c := range rows {
		store := stored(t, c.entries)
		e := evidenceOf(c.entries)
		if l.change != nil {
			l.change(e)
		}
		foreign, err := store.Chain(t.Context(), e)
		if err = errors.Join(err, store.Infer(t.Context(), e, foreign, l.doubted, proposals)); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if got := groupsIn(t, store, linesAndLink); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
