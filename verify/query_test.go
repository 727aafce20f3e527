package verify_test

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/govverify/govverify/reports"
	"github.com/govverify/govverify/schemas"
	"github.com/govverify/govverify/verify"
	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/explain/sample"
)

// query returns the answer to a question in a format, and its notes.
func (l *lab) query(question verify.Question, format reports.Format) (text, notes string) {
	l.Helper()
	var out strings.Builder
	l.must(verify.Query(l.Context(), question, []string{l.write()}, l.options, func(answer *finding.Answer) error {
		notes = strings.Join(answer.Notes, "\n")
		return reports.WriteAnswer(&out, answer, format, reports.Options{})
	}))
	return out.String(), notes
}

// rows also holds the first few against the schema.
func (l *lab) rows(question verify.Question) (rows []finding.Row) {
	l.Helper()
	text, _ := l.query(question, reports.JSONLines)
	for line := range strings.Lines(text) {
		var r finding.Row
		l.must(json.Unmarshal([]byte(line), &r))
		rows = append(rows, r)
		if len(rows) < 20 {
			l.fitsQuerySchema(line)
		}
	}
	return rows
}

func (l *lab) fitsQuerySchema(line string) {
	l.Helper()
	violations, err := schemas.Validate("query", []byte(line))
	if err != nil || len(violations) > 0 {
		l.Errorf("%s breaks its schema: %v %v", line, violations, err)
	}
}

// A madeCall is an honest call at so many milliseconds, which was allowed or denied.
type madeCall struct {
	id, actor string
	ms        int
	isDenied  bool
}

func (c madeCall) lines() []line {
	lines := []line{allow(c.ms), arrive(c.ms + 5), invoked(c.ms + 9)}
	if c.isDenied {
		lines = []line{deny(c.ms), blocked(c.ms + 9)}
	}
	for i := range lines {
		lines[i] = lines[i].id(c.id).with(`"ada"`, `"`+c.actor+`"`)
	}
	return lines
}

// randomCalls writes the lab's log in no order of time. Calls with one time stand in it as they do in the list.
func (l *lab) randomCalls(random *rand.Rand, n, actors, span int) (calls []madeCall) {
	var lines []line
	for i := range n {
		c := madeCall{
			id:       fmt.Sprint("c-", i),
			actor:    fmt.Sprint("user-", random.IntN(actors)),
			ms:       10 * random.IntN(span/10),
			isDenied: random.IntN(4) == 0,
		}
		calls = append(calls, c)
		lines = append(lines, c.lines()...)
	}
	l.isLogs, l.files = true, sample.Lab{"results/audit.jsonl": joinLines(lines)}
	slices.SortStableFunc(calls, func(a, b madeCall) int { return cmp.Compare(a.ms, b.ms) })
	return calls
}

func TestAnAnswerIsInOrderUnderAnyMemory(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	calls := l.randomCalls(rand.New(rand.NewPCG(1, 2)), 6000, 3000, 20_000)
	counts := map[string]int{}
	for _, c := range calls {
		counts[c.actor]++
	}
	var wantGroups []string
	for _, actor := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], strings.Compare(a, b))
	}) {
		wantGroups = append(wantGroups, fmt.Sprint(actor, ",", counts[actor], ","))
	}
	for _, memory := range []int64{0, 1} {
		l.options.Memory = memory
		isSame := func(r finding.Row, c madeCall) bool { return r.ID == c.id && r.Actor == c.actor && r.Ran != c.isDenied }
		if !slices.EqualFunc(l.rows(verify.Question{}), calls, isSame) {
			t.Errorf("under a memory of %d, the rows are not the calls in order", memory)
		}
		groups, _ := l.query(verify.Question{By: []string{"actor"}}, reports.CSV)
		if !slices.EqualFunc(slices.Collect(strings.Lines(groups))[1:], wantGroups, strings.HasPrefix) {
			t.Errorf("under a memory of %d, the groups are\n%.300s", memory, groups)
		}
	}
}

func TestAnAnswerCanBeLeftHalfRead(t *testing.T) {
	l := newLab(t)
	calls := l.randomCalls(rand.New(rand.NewPCG(3, 4)), 3000, 5, 20_000)
	l.must(verify.Query(t.Context(), verify.Question{}, []string{l.write()}, l.options, func(a *finding.Answer) error {
		for r, err := range a.Rows {
			if err != nil || r.ID != calls[0].id {
				t.Errorf("the first row is %+v, %v", r, err)
			}
			break
		}
		return nil
	}))
}

func TestAnAnswerHoldsNoSecret(t *testing.T) {
	const password, card = "hunter2-Xq81zz", "4111111111111111"
	l := newLab(t)
	l.logs(
		allow(0).id("by-key").and(`"password":"`+password+`","payment":{"card":`+card+`}`),
		allow(1).id("again").and(`"note":"try `+password+`"`),
		allow(2).id("escaped").and(`"note":"\u0067`+token[1:]+`"`),
		allow(3).id("label").with(`"ada"`, `"`+token+`"`),
		allow(4).id(token),
	)
	for _, format := range []reports.Format{reports.Table, reports.CSV, reports.JSONLines} {
		for _, by := range [][]string{nil, {"id", "actor", "fields.password", "fields.note", "fields.payment.card"}} {
			text, notes := l.query(verify.Question{By: by}, format)
			for _, secret := range []string{password, card, token[4:]} {
				if strings.Contains(text+notes, secret) || !strings.Contains(text, "[redacted]") {
					t.Errorf("%s by %v has %s:\n%s", format, by, secret, text)
				}
			}
		}
	}
	if len(l.rows(verify.Question{})) != 7 {
		t.Error("masking has cost a row")
	}
}

// FuzzAnswer asks that any text comes out as text: one line for each row, no formula, no control character.
func FuzzAnswer(f *testing.F) {
	for _, text := range []string{"=1+1", " @SUM(A1)", "a;-2", "\t+1", "\x1b[2J\u202e", "a,\"b\"\r\n=c", "\xff"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		quoted, _ := json.Marshal(text) // Any string can be written.
		l := newLab(t)
		l.logs(allow(0).with(`"ada"`, string(quoted)).and(`"k":` + string(quoted) + `,"m":{` + string(quoted) + `:1}`))
		for _, by := range [][]string{nil, {"id", "actor", "fields.k"}} {
			for format, lines := range map[reports.Format]int{reports.Table: 4, reports.CSV: 4, reports.JSONLines: 3} {
				out, _ := l.query(verify.Question{By: by}, format)
				if strings.Count(out, "\n") != lines || strings.ContainsAny(out, "\x1b\r\t\u202e") {
					t.Fatalf("%s:\n%q", format, out)
				}
				l.checkCells(out, format)
			}
		}
	})
}

func (l *lab) checkCells(out string, format reports.Format) {
	if format == reports.JSONLines {
		for line := range strings.Lines(out) {
			l.fitsQuerySchema(line)
		}
	}
	if format != reports.CSV {
		return
	}
	table, err := csv.NewReader(bytes.NewBufferString(out)).ReadAll()
	l.must(err)
	for _, cell := range slices.Concat(table...) {
		for part := range strings.SplitSeq(cell, ";") {
			if strings.IndexAny(strings.TrimSpace(part), "=+-@") == 0 {
				l.Errorf("the cell %q can be a formula", cell)
			}
		}
	}
}
