package verify_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/govverify/govverify/reports"
	"github.com/govverify/govverify/verify"
	"github.com/govverify/govverify/verify/finding"
)

// payments has a denial that leaked, two allowed calls, and a denial with no arguments in clear.
func payments(t *testing.T) *lab {
	pay := func(l line, amount string) line { return l.with(`{"a":1}`, `{"amount":`+amount+`}`) }
	l := newLab(t)
	apart([]line{
		deny(0).id("leak").and(`"host":"gw-3","password":"opensesame42"`),
		pay(allow(10), "0.2").id("one"), pay(allow(20), "-0.1").id("two"), noArguments(deny(30)).id("held"),
	}, pay(arrive(1), "1000000000.1").id("leak"), pay(arrive(11), "0.2").id("one"), pay(arrive(21), "-0.1").id("two"))(l)
	return l
}

func TestSumsAreExact(t *testing.T) {
	for want, question := range map[string]verify.Question{
		"4,3,2 1000000000.2\n":                   {},
		"allow,2,2 0.1\ndeny,2,1 1000000000.1\n": {By: []string{"decision"}},
		"gate.jsonl,exact,1 1000000000.1\n":      {By: []string{"file", "link"}, Where: `"denied-but-executed" in defects`},
	} {
		question.Sum = "arguments.amount"
		text, notes := payments(t).query(question, reports.CSV)
		got := ""
		for _, row := range strings.Fields(text)[1:] {
			cells := strings.Split(row, ",")
			got += fmt.Sprintln(strings.Join(cells[:3], ","), cells[len(cells)-1])
		}
		if got != want || strings.Contains(notes, "Not in the sum") != (question.Where == "") {
			t.Errorf("got %q, want %q; the notes are %q", got, want, notes)
		}
	}
}

func TestASumOfTextIsAMistake(t *testing.T) {
	for sum, want := range map[string]string{"actor": "not a number", "fields.host": "could not be evaluated on any call"} {
		l := payments(t)
		err := verify.Query(t.Context(), verify.Question{Sum: sum}, []string{l.write()}, l.options, nil)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", sum, err)
		}
	}
}

func TestATraceHasATeamsFieldsAndNoSecret(t *testing.T) {
	l := payments(t)
	trace, err := verify.Trace(t.Context(), "leak", []string{l.write()}, l.options)
	l.must(err)
	want := []string{"host=gw-3", "password=[redacted]", `arguments={"amount":1000000000.1}`}
	steps := trace.Requests[0].Timeline
	if got := slices.Concat(steps[0].Fields, steps[1].Fields); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestATraceFindsACallByAnyOfItsIDs(t *testing.T) {
	l := newLab(t)
	configured(viaKey, apart(twins, arrive(1005).other().id("own").via("two")))(l)
	for _, id := range []string{"own", "two"} {
		trace, err := verify.Trace(t.Context(), id, []string{l.write()}, l.options)
		l.must(err)
		call := trace.Requests[0]
		arrival := call.Timeline[1]
		if call.RequestID != "two" || len(call.Findings) != 1 || arrival.Link != "chained" || arrival.RequestID != "own" {
			t.Errorf("%s: %+v", id, call)
		}
	}
}

func TestEventsNearADefectStandBesideIt(t *testing.T) {
	const hour = 3_600_000
	deploy := func(ms int, version string) line {
		_, rest, _ := strings.Cut(string(allow(ms)), `"timestamp":"`)
		at, _, _ := strings.Cut(rest, `"`)
		return line(`{"time":"` + at + `","version":"` + version + `"}`)
	}
	l := newLab(t)
	configured("sources: [{files: deploys.jsonl, role: context, name: deploys}]", only(map[string][]line{
		"gate.jsonl":    {deny(5 * hour)},
		"tool.jsonl":    {arrive(5*hour + 5)},
		"deploys.jsonl": {deploy(0, "far"), deploy(5*hour-120_000, "near"), deploy(5*hour+60_000, "mended")},
	}))(l)
	report, err := verify.Logs(t.Context(), []string{l.write()}, l.options)
	l.must(err)
	var got []string
	for _, e := range report.Defects[0].Events {
		got = append(got, fmt.Sprint(e.Source, " ", e.Line, " ", e.When))
	}
	if want := []string{"deploys 2 2m0s before the first call", "deploys 3 1m0s after the first call"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	fitsSchema(t, "report", report)
}

func TestAQueryHasWhatAScenarioShowsOfACall(t *testing.T) {
	l := newLab(t)
	altered := l.transcript()
	letThrough(altered.of(revocation)[1])
	l.useTranscript(altered)
	rows := l.rows(verify.Question{Where: `size(findings) > 0`})
	if len(rows) != 1 || !slices.Equal(rows[0].Defects, []string{"pass-contradicted.allowed-by-policy"}) {
		t.Errorf("got %+v", rows)
	}
}

func TestATicketsCommandsNameTheEvidence(t *testing.T) {
	l := payments(t)
	report, err := verify.Logs(t.Context(), []string{l.write()}, l.options)
	l.must(err)
	report.Arguments = []string{"ada's logs"}
	dir := t.TempDir()
	l.must(reports.WriteTickets(dir, report))
	ticket, err := os.ReadFile(filepath.Join(dir, "denied-but-executed.md"))
	l.must(err)
	for _, want := range []string{
		"`govverify query 'ada'\\''s logs' --where '\"denied-but-executed\" in defects'`", "`govverify logs 'ada'\\''s logs' --since 2026-",
	} {
		if !strings.Contains(string(ticket), want) || report.Verdict != finding.Fail {
			t.Errorf("the ticket lacks %s:\n%s", want, ticket)
		}
	}
}
