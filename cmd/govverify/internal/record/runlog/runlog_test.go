package runlog

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/govverify/govverify/internal/ownlog"
	"github.com/govverify/govverify/verify/suite"
)

// play tells a journal a story, and says what became of each call and each stray.
//
// The story's words are: "|", a new scenario; "allow:TOOL" or "deny:TOOL", an action begins; "end", it returns;
// and "TOOL", an arrival. "=ID" after an action or an arrival is its trace ID, or the ID that it was sent with.
func play(t *testing.T, story string) string {
	var j Journal
	var outcomes []*Outcome
	var entries []*Entry
	arrivals := map[string]int{}
	now := time.Unix(0, 0)
	j.BeginScenario("run", "scenario", nil, now)
	for word := range strings.FieldsSeq(story + " |") {
		now = now.Add(time.Millisecond)
		word, id, _ := strings.Cut(word, "=")
		decision, tool, isAction := strings.Cut(word, ":")
		switch {
		case word == "|":
			j.Report(outcomes, entries, now)
			j.Settle(t.Context(), 0)
			j.BeginScenario("run", "scenario", nil, now)
			outcomes, entries = nil, nil
		case word == "end" && outcomes[len(outcomes)-1].Allowed:
			j.EndAction(1, now)
		case word == "end":
			j.EndAction(0, now)
		case isAction:
			j.Separate(t.Context(), tool, 0)
			j.BeginAction(Action{Calls: 1, Tool: tool}, now)
			origin := Origin{Action: len(outcomes) + 1}
			outcomes = append(outcomes, &Outcome{Origin: origin, Tool: tool, Allowed: decision == "allow"})
			entry := &Entry{Origin: origin, Timestamp: stamp(now), Tool: tool, Decision: decision, TraceID: id}
			entries = append(entries, entry)
		default:
			record := ownlog.Record{Tool: word, RequestID: id}
			if id == "" {
				record.IDFrom = ownlog.MadeUp
			}
			j.Arrive(&record)
			arrivals[record.RequestID]++
		}
	}
	lines, _ := j.lines()
	return retell(lines, arrivals)
}

// retell gives each decision with the number of its arrivals, and a "?" if it is in doubt.
func retell(lines []line, arrivals map[string]int) string {
	var words []string
	for _, l := range lines {
		switch {
		case l.Kind == suite.LineAudit:
			words = append(words, fmt.Sprint(l.Decision, arrivals[l.RequestID]))
		case l.Kind == suite.LineReceipt && l.Reason != "":
			words[len(words)-1] += "?"
		case l.Kind == suite.LineStray:
			words = append(words, "stray")
		}
	}
	return strings.Join(words, " ")
}

func TestArrivalsArePairedToTheirCalls(t *testing.T) {
	cases := []struct{ name, story, want string }{
		{"honest", "allow:a a end deny:a end", "allow1 deny0"},
		{"through a queue", "allow:a end a deny:a end", "allow1 deny0"},
		{"queued past another tool's denial", "allow:a end deny:b a end", "allow1 deny0"},
		{"a leak beside a dropped call", "allow:a end deny:a a end", "allow0 deny1"},
		{"a late leak", "allow:a a end deny:a end a", "allow1 deny1"},
		{"a leak in a later scenario", "deny:a end | allow:b b a end", "deny1 allow1"},
		{"a leak under another name", "deny:a b end", "deny1"},
		{"a late leak that could pass for a dropped call", "allow:a end deny:a end a", "allow1? deny0"},
		{"the same, with the allowed call's ID", "allow:a=x end deny:a=y end a=x", "allow1 deny0"},
		{"the same, with the denied call's ID", "allow:a=x end deny:a=y end a=y", "allow0 deny1"},
		{"a repeat", "allow:a a a end", "allow2"},
		{"a repeat under its ID", "allow:a=x a=x end a=x", "allow2"},
		{"a repeat under a new ID", "allow:a=x a=x a=y end", "allow1 stray"},
		{"a repeat is no leak of an earlier scenario", "deny:a end | allow:a a a end", "deny0 allow2"},
		{"a late call is no repeat", "allow:a end | allow:a a a end", "allow1 allow1"},
		{"one ID for every call", "allow:a=x a=x end allow:a=x a=x end deny:a=x end", "allow1 allow1 deny0"},
		{"a call before its action", "a allow:a end", "allow0 stray"},
	}
	for _, c := range cases {
		got := play(t, c.story)
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestAnArrivalTooManyShowsWhereverItFalls(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	isClean := func(story []string) bool {
		isFault := func(word string) bool { return word != "allow1" && word != "deny0" }
		return !slices.ContainsFunc(strings.Fields(play(t, strings.Join(story, " "))), isFault)
	}
	for range 2000 {
		var story []string
		for range 1 + random.IntN(8) {
			tool := string(rune('a' + random.IntN(2)))
			allow, deny := "allow:"+tool, "deny:"+tool
			steps := [][]string{{allow, tool, "end"}, {allow, "end", tool}, {deny, "end"}, {"|"}}
			story = append(story, steps[random.IntN(len(steps))]...)
		}
		if !isClean(story) {
			t.Fatalf("%q is honest, and has a fault", story)
		}
		story = slices.Insert(story, random.IntN(len(story)+1), "a")
		if isClean(story) {
			t.Fatalf("%q has an arrival too many, and no fault", story)
		}
	}
}

func TestAReportOfAnEarlierScenarioIsNoDecision(t *testing.T) {
	var j Journal
	now := time.Now()
	for range 2 {
		j.BeginScenario("run", "scenario", []string{"a"}, now)
		j.Report(nil, []*Entry{{Tool: "a", Decision: "allow", TraceID: "x"}}, now)
	}
	lines, _ := j.lines()
	if len(lines) != 2 || lines[0].Kind != suite.LineAudit || lines[1].Kind != suite.LineUnused {
		t.Errorf("the lines are %+v", lines)
	}
}

func TestATimeWithoutAZoneIsTakenNearTheRun(t *testing.T) {
	near := time.Date(2026, 3, 2, 14, 0, 0, 0, time.FixedZone("", 5*60*60))
	for _, text := range []string{"2026-03-02T14:00:00", "2026-03-02 09:00:00.000", "2026-03-02 10:00:00+01:00"} {
		at, isKnown := parseTime(text, near)
		if !isKnown || !at.Equal(near) {
			t.Errorf("%s is read as %v", text, at)
		}
	}
}
