package calls

import (
	"slices"
	"strings"
	"testing"

	"github.com/govverify/govverify/verify/internal/model/evidence"
)

// parts lists the lines of each call, in order of their first lines.
func parts(made []*Call) string {
	var all []string
	for _, c := range made {
		all = append(all, lines(c.Records...))
	}
	slices.Sort(all)
	return strings.Join(all, " | ")
}

func TestWhichRecordsMakeOneCall(t *testing.T) {
	reused := func(e *evidence.Evidence) { e.Settings.Config.RequestIDs = "reused" }
	unique := func(e *evidence.Evidence) { e.Settings.Config.RequestIDs = "unique" }
	for name, c := range map[string]struct {
		change  setting
		entries []entry
		want    string
	}{
		"two sources spell the tool in two ways": {nil, []entry{deny(dlp, 10).of("fs.read"), allow(gateway, 11), arrival(tool, 12)}, "1 2 3"},
		"two sources have two sets of arguments": {
			nil, []entry{deny(dlp, 10).with(pathA), allow(gateway, 11).with(pathB), arrival(tool, 12)}, "1 2 3",
		},
		"two sources have two sessions":  {nil, []entry{deny(dlp, 10).inSession("a"), allow(gateway, 11).inSession("b"), arrival(tool, 12)}, "1 2 3"},
		"one decision omits the tool":    {nil, []entry{allow(gateway, 10), deny(gateway, 11).of(""), arrival(tool, 12)}, "1 2 3"},
		"one decision omits the session": {nil, []entry{allow(gateway, 10).inSession("a"), deny(gateway, 11), arrival(tool, 12)}, "1 2 3"},
		"only the arrivals' arguments differ": {
			nil, []entry{allow(gateway, 10).of(""), arrival(tool, 11).with(pathA), arrival(tool, 12).with(pathB)}, "1 2 3",
		},
		"no decision names the sessions": {
			nil, []entry{allow(gateway, 10), arrival(tool, 11).inSession("x"), arrival(tool, 12).inSession("y")}, "1 2 3",
		},
		"a decision names one of the sessions": {
			nil, []entry{allow(gateway, 10).inSession("x"), arrival(tool, 11).inSession("x"), arrival(tool, 12).inSession("y")}, "1 2 | 3",
		},
		"an engine checks two actions": {
			nil, []entry{deny(gateway, 10).from(engine).of("edit"), allow(gateway, 11).from(engine).of("view"), arrival(tool, 12)}, "1 2 3",
		},
		"an engine's actions are the tools": {
			nil, []entry{deny(gateway, 10).from(engine).of("write"), allow(gateway, 11).from(engine), arrival(tool, 12)}, "1 | 2 3",
		},
		"two servers have one tool": {
			nil, []entry{deny(gateway, 10).on("prod"), allow(gateway, 11).on("test"), arrival(tool, 12).on("prod")}, "1 3 | 2",
		},
		"one server's prefix is left out": {nil, []entry{allow(gateway, 10), deny(gateway, 11).on("prod"), arrival(tool, 12)}, "1 2 3"},
		"a retry has the same arguments": {
			nil, []entry{deny(gateway, 10).with(pathA), allow(gateway, 11).with(pathB), allow(gateway, 12).with(pathA)}, "1 3 | 2",
		},
		"a layer denies one of two tools": {nil, []entry{allow(gateway, 10).of("write"), allow(gateway, 11), deny(dlp, 12)}, "1 | 2 3"},
		"a layer denies one of two sessions": {
			nil, []entry{allow(gateway, 10).inSession("a"), allow(gateway, 11).inSession("b"), deny(dlp, 12).inSession("b").of("fs.read")}, "1 | 2 3",
		},
		"only one session has that spelling": {
			nil, []entry{allow(gateway, 10).inSession("a"), allow(gateway, 11).inSession("b"), deny(dlp, 12).inSession("b").of("fs.read"), unsent(13).of("fs.read")}, "1 | 2 3 4",
		},
		"each session spells its own tool": {
			nil, []entry{allow(gateway, 10).inSession("a").of("write"), allow(gateway, 11).inSession("b"), deny(dlp, 12).inSession("b").of("fs.read")}, "1 | 2 3",
		},
		"an arrival has neither call's arguments": {
			nil, []entry{allow(gateway, 10).with(pathA).of("write"), allow(gateway, 11).with(pathA), arrival(tool, 12).with(pathB)}, "1 | 2 3",
		},
		"two callers reuse an ID": {reused, []entry{allow(gateway, 10), deny(gateway, 11).by("bob"), arrival(tool, 12)}, "1 3 | 2"},
		"a record names neither caller": {
			reused, []entry{allow(gateway, 10), deny(gateway, 11).by("bob"), arrival(tool, 12).by("").forTenant("a")}, "1 2 3",
		},
		"two tenants reuse an ID": {reused, []entry{allow(gateway, 10).forTenant("a"), deny(gateway, 11).forTenant("b")}, "1 | 2"},
		"two users of one session reuse an ID": {
			reused, []entry{allow(gateway, 10).inSession("a"), deny(gateway, 11).by("bob").inSession("a")}, "1 2",
		},
		"two callers share a unique ID": {unique, []entry{allow(gateway, 10), deny(gateway, 11).by("bob"), arrival(tool, 12)}, "1 2 3"},
	} {
		if got := parts(callsBy(placeFirst, c.change, c.entries...)); got != c.want {
			t.Errorf("%s: the calls have the lines %q, and not %q", name, got, c.want)
		}
	}
}

func TestARecordThatFitsSessionsWithTwoAnswersIsNotPlaced(t *testing.T) {
	for name, c := range map[string]struct {
		first, second entry
		want          []Status
	}{
		"an allow and a denial": {allow(gateway, 10), deny(gateway, 11), []Status{Ambiguous}},
		"two allows":            {allow(gateway, 10), allow(gateway, 11), []Status{Judged, Judged}},
		"two denials":           {deny(gateway, 10), deny(gateway, 11), []Status{Judged, Judged}},
	} {
		made := callsOf(c.first.inSession("a"), c.second.inSession("b"), arrival(tool, 12))
		if got := statuses(made); !slices.Equal(got, c.want) {
			t.Errorf("%s: the statuses are %v, and not %v", name, got, c.want)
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
