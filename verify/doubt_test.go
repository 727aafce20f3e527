package verify_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/explain/sample"
)

func opaRule(path, result string) line {
	const entry = `{"decision_id":"d1","timestamp":"2026-02-02T02:40:00Z","path":%q,"input":{"request_id":"r"},"result":%s}`
	return line(fmt.Sprintf(entry, path, result))
}

func flags(members string) line { return allow(0).with(`"decision":"allow"`, members) }

// salted has a hash that no known recipe gives.
func salted(l line) line { return l.with(hashOf(`{"a":1}`), hashOf("salt")) }

func only(files map[string][]line) func(*lab) {
	return func(l *lab) {
		l.isLogs, l.files = true, sample.Lab{}
		for name, lines := range files {
			l.files["results/"+name] = joinLines(lines)
		}
	}
}

var doubtCases = []ruleCase{
	{"denied-but-executed", "both flags", "denied-but-executed", logs(flags(`"allow":true,"deny":true`), arrive(5), invoked(9))},
	{"denied-but-executed", "one of two flags of denial", "denied-but-executed", logs(
		flags(`"allowed":true,"denied":false,"blocked":true`), arrive(5), invoked(9))},
	{"denied-but-executed", "a flag of denial that is down", "", logs(flags(`"allow":true,"deny":false`), arrive(5), invoked(9))},
	{"denied-but-executed", "an empty list of denials", "", logs(flags(`"allow":true,"deny":[]`), arrive(5), invoked(9))},
	{"record-unreadable", "two flags of allowing disagree", "record-unreadable", logs(
		flags(`"allowed":true,"allow":false`), arrive(5), invoked(9))},
	{"denied-but-executed", "wrong under both readings", "denied-but-executed", beside("dlp.jsonl", []line{deny(3)},
		allow(0), arrive(5), invoked(9))},
	{"record-ambiguous", "right under both readings", "", beside("dlp.jsonl", []line{allow(3)}, allow(0), arrive(5), invoked(9))},
	{"denied-but-executed", "logs that differ in a number", "", beside("audit-2.jsonl", []line{deny(0)}, allow(3), arrive(5), invoked(9))},
	{"executed-twice", "two equal lines in one file", "executed-twice", logs(allow(0), arrive(5), arrive(5), invoked(9))},
	{"executed-without-decision", "its decision is broken", "executed-without-decision record-unreadable", logs(
		allow(0).with("}", ",}"), arrive(5), invoked(9))},
}

func TestABrokenLineExcusesOnlyTheCallsThatItMayDecide(t *testing.T) {
	undecided := func(id string) []line { return honest(id)[1:] }
	for name, c := range map[string]struct {
		lines []line
		want  finding.Verdict
	}{
		"it names the call":          {append(undecided("r"), allow(0).with("}", ",}")), finding.Incomplete},
		"it names another":           {append(undecided("r"), allow(0).id("q").with("}", ",}")), finding.Fail},
		"it is cut before its ID":    {append(undecided("r"), allow(0)[:30]), finding.Incomplete},
		"one cut line for two calls": {slices.Concat(undecided("r"), undecided("q"), []line{allow(0)[:30]}), finding.Fail},
	} {
		l := newLab(t)
		l.logs(c.lines...)
		if got := l.audit().Verdict; got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestADryRunIsNamedAsTheCause(t *testing.T) {
	for members, want := range map[string]bool{`"enforced":false`: true, `"mode":"LOG_ONLY"`: true, `"dry_run":false`: false} {
		l := newLab(t)
		l.logs(deny(0).and(members), arrive(5), invoked(9))
		if card := l.audit().Cards[0]; strings.Contains(card.RootCause, "dry run") != want || card.Rule != "denied-but-executed" {
			t.Errorf("%s gives %s, for %s", members, card.Rule, card.RootCause)
		}
	}
}

var configuration = regexp.MustCompile(`configure (.*?)(?:; if |$)`)

func TestEachDoubtPrintsWhatSettlesIt(t *testing.T) {
	for name, c := range map[string]struct {
		alter func(*lab)
		// want has the verdict under each configuration, in the order in which they are printed.
		want string
	}{
		"layers or replicas": {beside("dlp.jsonl", []line{deny(0)}, allow(3000), arrive(3005), invoked(3009)), "PASS FAIL"},
		"one name in two folders": {only(map[string][]line{
			"log.jsonl": {deny(0)}, "edge/log.jsonl": {allow(3000)}, "tool.jsonl": {arrive(3005)}}), "PASS FAIL"},
		"two witnesses":           {beside("relay.jsonl", []line{arrive(4)}, honest("r")...), "PASS FAIL"},
		"shipped again":           {beside("audit.jsonl.1", []line{arrive(5)}, honest("r")...), "PASS FAIL"},
		"shipped to another file": {beside("resent.jsonl", []line{arrive(5)}, honest("r")...), "PASS FAIL"},
		"a reused ID":             {logs(reusingID(allow(50), arrive(55))...), "PASS FAIL"},
		"an unknown rule":         {logs(opaRule("guard/risky", "true"), arrive(5), invoked(9)), "FAIL PASS"},
		"an unknown recipe":       {only(map[string][]line{"gate.jsonl": {salted(allow(0))}, "tool.jsonl": {arrive(5)}}), "FAIL PASS"},
		"an undeclared key": {only(map[string][]line{
			"gate.jsonl": {allow(0).id("gate-0001")}, "tool.jsonl": {arrive(5).and(`"via":"gate-0001"`)}}), "PASS"},
		"pooled allows": {only(map[string][]line{
			"dlp.jsonl": {allow(0)}, "gate.jsonl": {allow(1).id("q")}, "tool.jsonl": {noID(arrive(5)), noID(arrive(7))}}), "FAIL PASS"},
	} {
		l := newLab(t)
		c.alter(l)
		report := l.audit()
		if report.Verdict != finding.Incomplete {
			t.Errorf("%s is %s: %s", name, report.Verdict, report.Summary)
			continue
		}
		var got []string
		for _, match := range configuration.FindAllStringSubmatch(report.Findings[0].Message, -1) {
			l.config(match[1])
			got = append(got, string(l.audit().Verdict))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %v, want %s, from %s", name, got, c.want, report.Findings[0].Message)
		}
	}
}

var verdicts = []finding.Verdict{finding.Pass, finding.Incomplete, finding.Fail}

// A day has the lines of two layers of decisions, a tool and a proxy.
type day [4][]line

// add writes a call in one of eight ways. The first three are honest, and the others each break a rule.
func (d *day) add(random *rand.Rand, id string, story int) {
	at := 20_000 * random.IntN(100)
	put := func(log int, lines ...line) {
		for _, l := range lines {
			d[log] = append(d[log], l.id(id))
		}
	}
	layer, runs := random.IntN(2), []line{arrive(at + 3005)}
	switch story {
	case 0:
		put(layer, allow(at))
	case 1:
		put(layer, deny(at))
		runs = nil
	case 2:
		put(layer, deny(at), allow(at+3000))
	case 3:
		put(layer, deny(at))
		put(1-layer, allow(at+3000))
	case 4:
		put(layer, deny(at))
	case 5:
		put(layer, allow(at))
		runs[0] = runs[0].other()
	case 6:
		put(layer, allow(at))
		runs = append(runs, arrive(at+4000))
	}
	put(2, runs...)
	for i := range runs {
		put(3, invoked(at+4009+i))
	}
}

func (d *day) verdict(t *testing.T, names [4]string) int {
	l := newLab(t)
	files := map[string][]line{}
	for i, name := range names {
		files[name] = d[i]
	}
	only(files)(l)
	return slices.Index(verdicts, auditLogs(l).Verdict)
}

func randomDay(random *rand.Rand) *day {
	d := new(day)
	for i := range 3 {
		d.add(random, fmt.Sprint("base-", i), 0)
	}
	for i := range random.IntN(4) {
		d.add(random, fmt.Sprint("call-", i), random.IntN(8))
	}
	return d
}

var plainNames = [4]string{"dlp.jsonl", "gateway.jsonl", "tool.jsonl", "proxy.jsonl"}

func TestRenamingFilesNeverGivesAPass(t *testing.T) {
	if testing.Short() {
		t.Skip("it makes many audits")
	}
	seen := map[int]bool{}
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 1))
		d := randomDay(random)
		before := d.verdict(t, plainNames)
		seen[before] = true
		var names [4]string
		for i, word := range random.Perm(6)[:4] {
			pattern := []string{"%s-decisions.jsonl", "audit.%s.log", "%s/decisions.jsonl", "logs/%s/fixture.jsonl.1", "%s"}[seed%5]
			names[i] = fmt.Sprintf(pattern, []string{"a", "b", "east", "west", "gate", "gateway"}[word])
		}
		if after := d.verdict(t, names); after == 0 && before > 0 {
			t.Errorf("seed %d: %s became PASS under the names %v", seed, verdicts[before], names)
		}
	}
	if len(seen) != len(verdicts) {
		t.Errorf("the days gave only the verdicts %v", seen)
	}
}

func TestOneMoreViolationNeverLowersTheVerdict(t *testing.T) {
	if testing.Short() {
		t.Skip("it makes many audits")
	}
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 2))
		d := randomDay(random)
		before, story := d.verdict(t, plainNames), 3+random.IntN(5)
		for i := range 8 {
			// Half of the days repeat one violation until it outnumbers the honest calls.
			if seed%2 == 0 {
				story = 3 + random.IntN(5)
			}
			d.add(random, fmt.Sprint("more-", i), story)
			after := d.verdict(t, plainNames)
			if after < max(before, 1) {
				t.Errorf("seed %d: violation %d turned %s into %s", seed, i, verdicts[before], verdicts[after])
			}
			before = after
		}
	}
}
