package calls

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/link"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/read/record"
)

// These are the files of the tests. The user has named the first two, and not the others.
const (
	gateway = iota
	dlp
	unnamed
	otherUnnamed
	tool
	otherTool
	proxy
)

var native = &model.Producer{Name: "native", IsNative: true}

// An entry is a record that a test can change.
type entry struct{ model.Record }

func logged(file int, role model.Role, effect model.Effect, second int) entry {
	return entry{model.Record{
		ID: []byte("r1"), Time: int64(second) * 1e9, Place: model.Place{File: file}, Party: &model.Party{Actor: "ada"},
		Event: &model.Event{Role: role, Effect: effect, Producer: native, Tool: "read", WrittenTool: "read"},
	}}
}

func allow(file, second int) entry   { return logged(file, model.Decision, model.Yes, second) }
func deny(file, second int) entry    { return logged(file, model.Decision, model.No, second) }
func hold(file, second int) entry    { return logged(file, model.Decision, model.Hold, second) }
func arrival(file, second int) entry { return logged(file, model.Arrival, model.Yes, second) }
func invoked(second int) entry       { return logged(proxy, model.Receipt, model.Yes, second) }

func (e entry) of(tool string) entry        { e.Event.Tool, e.Event.WrittenTool = tool, tool; return e }
func (e entry) inRun(run string) entry      { e.Event.Run = run; return e }
func (e entry) inSession(id string) entry   { e.Party.Session = id; return e }
func (e entry) by(actor string) entry       { e.Party.Actor = actor; return e }
func (e entry) withDigest(sum uint64) entry { e.Digest = sum; return e }

func (e entry) with(arguments string) entry {
	e.Arguments = new(record.Matcher).AppendArguments(nil, nil, nil, []byte(arguments))
	return e
}

// weighOrder stands for the judge, and knows only the problems of order.
func weighOrder(c *Call) (finding.Severity, string) {
	switch c.Order.Problem {
	case InOrder:
		return "", ""
	case Unclear:
		return finding.Gap, "unclear"
	}
	return finding.Error, "out of order"
}

// callsOf makes the calls of the records of one request ID.
func callsOf(entries ...entry) []*Call { return callsBy(placeFirst, entries...) }

func callsBy(search Search, entries ...entry) (made []*Call) {
	e := &evidence.Evidence{Files: make([]evidence.File, proxy+1)}
	for i := range e.Files {
		e.Files[i].Log = i
	}
	e.Files[gateway].Source, e.Files[dlp].Source = "gateway", "dlp"
	e.Settings = evidence.Settings{Config: new(model.Config), Skew: 2 * time.Second}
	var group link.Group
	for i, entry := range entries {
		entry.Place.Line = i + 1
		group.Records = append(group.Records, entry.Record)
	}
	keep := Visitor{Call: func(c *Call) { made = append(made, c) }}
	w := &worker{evidence: e, comparer: new(record.Matcher), survey: new(Survey), Pass: Pass{Weigh: weighOrder, Search: search}, visitors: []Visitor{keep}}
	w.visitGroup(group)
	return made
}

func worstProblem(made []*Call) (worst Problem) {
	for _, c := range made {
		worst = max(worst, c.Order.Problem)
	}
	return worst
}

func TestTheOrderOfDecisionsAndExecutions(t *testing.T) {
	for name, c := range map[string]struct {
		entries []entry
		want    Problem
	}{
		"allowed, and ran":                       {[]entry{allow(gateway, 10), arrival(tool, 11)}, InOrder},
		"denied, and ran":                        {[]entry{deny(gateway, 10), arrival(tool, 11)}, RanDenied},
		"denied, and only a receipt says ran":    {[]entry{deny(gateway, 10), invoked(11)}, RanDenied},
		"denied, and then allowed":               {[]entry{deny(gateway, 10), allow(gateway, 20), arrival(tool, 21)}, InOrder},
		"allowed, and then denied":               {[]entry{allow(gateway, 10), deny(gateway, 20), arrival(tool, 21)}, RanDenied},
		"denied after it ran":                    {[]entry{allow(gateway, 10), arrival(tool, 11), deny(gateway, 20)}, InOrder},
		"another layer's allow lifts nothing":    {[]entry{deny(dlp, 10), allow(gateway, 13), arrival(tool, 14)}, RanDenied},
		"an allow within the skew":               {[]entry{arrival(tool, 10), allow(gateway, 12)}, InOrder},
		"an allow beyond the skew":               {[]entry{arrival(tool, 10), allow(gateway, 13)}, RanEarly},
		"a denial lifted within the skew":        {[]entry{deny(gateway, 9), arrival(tool, 10), allow(gateway, 11)}, Unclear},
		"both answers, and no time":              {[]entry{deny(gateway, 0), allow(gateway, 0), arrival(tool, 10)}, Unclear},
		"two runs of one allow":                  {[]entry{allow(gateway, 10), arrival(tool, 11), arrival(tool, 12)}, RanTwice},
		"an allow for each run":                  {[]entry{allow(gateway, 10), arrival(tool, 11), allow(gateway, 20), arrival(tool, 21)}, InOrder},
		"two layers' allows are good for one":    {[]entry{allow(dlp, 9), allow(gateway, 10), arrival(tool, 11), arrival(tool, 12)}, RanTwice},
		"an arrival and its receipt are one":     {[]entry{allow(gateway, 10), arrival(tool, 11), invoked(12)}, InOrder},
		"held, and ran":                          {[]entry{hold(gateway, 10), arrival(tool, 11)}, RanDenied},
		"held, and approved by another":          {[]entry{hold(gateway, 10), allow(dlp, 20), arrival(tool, 21)}, InOrder},
		"an allow from before the hold":          {[]entry{allow(dlp, 5), hold(gateway, 10), arrival(tool, 21)}, RanDenied},
		"an allow before a hold of that instant": {[]entry{allow(gateway, 10), hold(gateway, 10), arrival(tool, 21)}, RanDenied},
		"an allow after a hold of that instant":  {[]entry{hold(gateway, 10), allow(gateway, 10), arrival(tool, 21)}, InOrder},
		"held last, and ran at no known time":    {[]entry{allow(gateway, 5), hold(gateway, 10), invoked(0)}, Unclear},
		"approved, and ran at no known time":     {[]entry{hold(gateway, 5), allow(gateway, 10), invoked(0)}, InOrder},
		"the witness's clock may be ahead":       {[]entry{allow(gateway, 10), invoked(11), deny(gateway, 12), arrival(tool, 13)}, Unclear},
		"it cannot be so far ahead":              {[]entry{allow(gateway, 10), invoked(11), deny(gateway, 12), arrival(tool, 15)}, RanDenied},
		"a copy of an allow excuses no replay": {
			[]entry{allow(gateway, 10).withDigest(7), allow(gateway, 10).withDigest(7), arrival(tool, 11), arrival(tool, 12)}, RanTwice,
		},
	} {
		made := callsOf(c.entries...)
		if len(made) != 1 || made[0].Order.Problem != c.want || made[0].Doubt != nil {
			t.Errorf("%s: %d calls, the first with the problem %d and the doubt %v; want the problem %d",
				name, len(made), made[0].Order.Problem, made[0].Doubt, c.want)
		}
	}
}

func TestWhatTellsTheCallsOfOneIDApart(t *testing.T) {
	for name, c := range map[string]struct {
		denied, allowed, ran entry
	}{
		"runs":      {deny(gateway, 11).inRun("a"), allow(gateway, 10).inRun("b"), arrival(tool, 12).inRun("b")},
		"sessions":  {deny(gateway, 11).inSession("a"), allow(gateway, 10).inSession("b"), arrival(tool, 12).inSession("b")},
		"tools":     {deny(gateway, 11).of("write"), allow(gateway, 10), arrival(tool, 12)},
		"arguments": {deny(gateway, 11).with(`{"a":1}`), allow(gateway, 10).with(`{"a":2}`), arrival(tool, 12).with(`{"a":2}`)},
	} {
		honest := callsOf(c.denied, c.allowed, c.ran)
		if len(honest) != 2 || worstProblem(honest) != InOrder {
			t.Errorf("%s: the allowed call ran, and there are %d calls with the problem %d", name, len(honest), worstProblem(honest))
		}
		leak := arrival(tool, 12).of(c.denied.Event.Tool).inRun(c.denied.Event.Run).inSession(c.denied.Party.Session)
		leak.Arguments = c.denied.Arguments
		if got := worstProblem(callsOf(c.denied, c.allowed, leak)); got != RanDenied {
			t.Errorf("%s: the denied call ran, and the problem is %d", name, got)
		}
	}
}

func TestARecordThatFitsTwoRunsIsNotPlaced(t *testing.T) {
	made := callsOf(deny(gateway, 10).inRun("a"), allow(gateway, 10).inRun("b"), arrival(tool, 11))
	if len(made) != 1 || made[0].Status != Ambiguous {
		t.Errorf("there are %d calls, and the first has the status %d", len(made), made[0].Status)
	}
}

func TestAVerdictThatDependsOnTheReadingIsADoubt(t *testing.T) {
	for name, c := range map[string]struct {
		entries []entry
		open    Reading
	}{
		"replicas or layers":    {[]entry{deny(unnamed, 10), allow(otherUnnamed, 13), arrival(tool, 14)}, SameDecider},
		"replicas or witnesses": {[]entry{allow(gateway, 10), arrival(tool, 11), arrival(otherTool, 12)}, SameReporter},
		"copies or calls":       {[]entry{allow(gateway, 10), arrival(tool, 11), arrival(otherTool, 11)}, SameReporter | Copies},
		"one caller or two":     {[]entry{allow(gateway, 10), deny(gateway, 11).by("bob"), arrival(tool, 12).by("ada")}, ReusedID},
	} {
		made := callsOf(c.entries...)
		at := slices.IndexFunc(made, func(call *Call) bool { return call.Doubt != nil })
		if at < 0 || made[at].Doubt.Open != c.open || worstProblem(made) != InOrder {
			t.Errorf("%s: no call has the doubt %b, or one is accused", name, c.open)
		}
	}
}

func TestWhatEveryReadingConvictsIsNoDoubt(t *testing.T) {
	made := callsOf(allow(otherUnnamed, 7), deny(unnamed, 10), arrival(tool, 14))
	if len(made) != 1 || made[0].Order.Problem != RanDenied || made[0].Doubt != nil {
		t.Errorf("got %+v, with the doubt %v", made[0].Order, made[0].Doubt)
	}
}

func TestArgumentsAreComparedByValue(t *testing.T) {
	for arrived, want := range map[string]model.Effect{
		`{"b": 2, "a": 1}`: model.Yes, `{"a":1,"b":3}`: model.No, `{"a":1}`: model.No,
	} {
		made := callsOf(allow(gateway, 10).with(`{"a":1,"b":2}`), arrival(tool, 11).with(arrived))
		if len(made) != 1 || made[0].Arguments.Fit != want {
			t.Errorf("%s: the fit is %d, and not %d", arrived, made[0].Arguments.Fit, want)
		}
	}
}

// someEntries makes up the records of one ID, each at a time of its own.
func someEntries(random *rand.Rand) (entries []entry) {
	for _, second := range random.Perm(20)[:1+random.IntN(5)] {
		file, at := []int{gateway, dlp}[random.IntN(2)], second+1
		choices := []entry{allow(file, at), allow(file, at), deny(file, at), hold(file, at), arrival(tool, at), invoked(at)}
		entries = append(entries, choices[random.IntN(len(choices))])
	}
	return entries
}

func TestTheOrderOfTheLinesChangesNoProblem(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		entries := someEntries(random)
		want := worstProblem(callsOf(entries...))
		random.Shuffle(len(entries), func(i, j int) { entries[i], entries[j] = entries[j], entries[i] })
		if got := worstProblem(callsOf(entries...)); got != want {
			t.Fatalf("the problem %d became %d", want, got)
		}
	}
}

func TestAnArrivalAfterALastDenialIsAlwaysABypass(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 2000 {
		entries := append(someEntries(random), deny([]int{gateway, dlp}[random.IntN(2)], 30), arrival(tool, 31))
		if got := worstProblem(callsOf(entries...)); got != RanDenied {
			t.Fatalf("%d records give the problem %d", len(entries), got)
		}
	}
}

// placeFirst stands for a search. It gives each record the first draft of its session, whatever the tool.
func placeFirst(s *Splitter, unmatched []*model.Record) {
	for _, r := range unmatched {
		at, _ := s.ScopeOf(r)
		if drafts := s.Drafts(at, true); len(drafts) > 0 {
			s.Place(r, drafts[0])
		}
	}
}

func TestTheFirstOfSomeCopiesIsKeptWhateverTheirDigests(t *testing.T) {
	for _, digests := range [][2]uint64{{1, 2}, {2, 1}} {
		made := callsOf(allow(gateway, 10), arrival(tool, 11).withDigest(digests[0]), arrival(otherTool, 11).withDigest(digests[1]))
		c := Call{Evidence: made[0].Evidence, comparer: new(record.Matcher), reading: Copies}
		if kept, _ := c.withoutCopies(made[0].Records); len(kept) != 2 || kept[1].Place.File != tool {
			t.Errorf("with the digests %v, %d records are kept, the last from file %d", digests, len(kept), kept[len(kept)-1].Place.File)
		}
	}
}
