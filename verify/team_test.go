package verify_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/govverify/govverify/verify"
	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/explain/sample"
)

const approvalRule = `
sources: [{files: approvals.log, name: approvals, role: context}]
rules:
  - id: approved
    message: it ran without an approval
    when: ran && id == "r"
    require: context.exists(c, c.source == "approvals" && c.fields.approver != actor)
`

func teamStatus(r *finding.Report) finding.RuleStatus { return r.Rules[len(r.Rules)-1] }

func TestARuleOverContext(t *testing.T) {
	const byBob, other = `{"request_id":"r","approver":"bob","decision":"deny"}`, `{"request_id":"x","approver":"bob"}`
	for _, c := range []struct {
		name, approvals string
		verdict         finding.Verdict
		words           string
	}{
		{"approved", byBob, finding.Pass, ""},
		{"in a table", "request_id,approver\nr,bob", finding.Pass, ""},
		{"by the actor", `{"request_id":"r","approver":"ada"}`, finding.Fail, "its context is approvals.log:1"},
		{"another call", other, finding.Fail, "its context is none"},
		{"an empty log", " ", finding.Fail, "its context is none"},
		{"no log", "", finding.Incomplete, "no file of the context source approvals"},
		{"another key for the ID", `{"call":"r","approver":"bob"}`, finding.Incomplete, "no line of approvals.log has"},
		{"another key", `{"request_id":"r","approvr":"bob"}`, finding.Incomplete, "did you mean approvr?"},
		{"a cut line", other + "\n" + byBob[:25], finding.Incomplete, "approvals.log has 1 unreadable line"},
		{"a cut line beside the approval", byBob + "\n" + other[:9], finding.Incomplete, "approvals.log"},
	} {
		t.Run(c.name, func(t *testing.T) {
			l := newLab(t)
			l.logs(honest("r")...)
			l.config(approvalRule)
			if c.approvals != "" {
				l.files["results/approvals.log"] = c.approvals + "\n"
			}
			report := l.audit()
			if report.Verdict != c.verdict || !strings.Contains(fmt.Sprint(report.Cards), c.words) {
				t.Errorf("%s\n%+v", report.Verdict, report.Cards)
			}
		})
	}
}

func TestWhatATeamsRuleFinds(t *testing.T) {
	const noTime = `{"request_id":"r","tool":"read_file","tenant":"acme","actor_uid":"ada","decision":"deny"}`
	tiered := []line{allow(0).and(`"agent_tier":"interactive"`), arrive(5), invoked(9)}
	mail := honest("r")
	for i := range mail {
		mail[i] = mail[i].with("read_file", "send_email")
	}
	for _, c := range []struct {
		name, rule string
		lines      []line
		status     finding.Status
		severity   finding.Severity
		words      string
	}{
		{"held", `require: 'arguments.a == 1'`, nil, finding.Held, "", ""},
		{"forbidden", `when: ran, require: false, severity: critical`, nil, finding.Broken, finding.Critical, "no call fits ran"},
		{"a typo", `when: 'tool == "read_fiel"', require: false`, nil, finding.NotEvaluated, "", "did you mean read_file?"},
		{"a prefix", `when: 'tool == "mcp__fs__read_file"', require: ran`, nil, finding.NotEvaluated, "", "mean read_file?"},
		{"a slip in a list", `when: 'tool in ["read_file", "send_emial"]', require: ran`, mail, finding.Held, "", "mean send_email?"},
		{"a field that no log has", `require: 'agent != "x"'`, nil, finding.NotEvaluated, "", "has agent on record"},
		{"no scopes", `require: '!("admin" in scopes)'`, nil, finding.Broken, finding.Gap, "no record names its scopes"},
		{"no tier on some", `require: 'tier != "background"'`, tiered, finding.Broken, finding.Gap, "names its tier"},
		{"no tier for when", `when: 'tier == "background"', require: false`, tiered, finding.Broken, finding.Gap, ""},
		{"a tier that may be empty", `require: 'tier in ["", "interactive"]'`, tiered, finding.Held, "", ""},
		{"a tier that is asked for", `when: 'size(tier) > 0', require: 'tier != "background"'`, tiered, finding.Held, "", ""},
		{"a tier that must be there", `require: 'tier != ""'`, tiered, finding.Broken, finding.Error, ""},
		{"an anonymous denial", `require: 'actor != "eve"'`, []line{deny(0).with(`"ada"`, "null")}, finding.Held, "", ""},
		{"an empty list on record", `require: 'size(chain) < 3'`, nil, finding.Held, "", ""},
		{"no key", `require: 'arguments.b == 1'`, nil, finding.Broken, finding.Gap, "no such key: b"},
		{"no key, for a warning", `require: 'arguments.b == 1', severity: warning`, nil, finding.Broken, finding.Warning, ""},
		{"no source", `require: 'size(context) == 0'`, nil, finding.Broken, finding.Gap, "no source with the role context"},
		{
			"other findings", `require: '!("denied-but-executed" in findings)'`,
			[]line{deny(0), arrive(5), invoked(9)}, finding.Broken, finding.Error, "",
		},
		{"a limit for all", `limit: {max: 1, window: 1s}`, nil, finding.Broken, finding.Error, "2 calls came within 0s"},
		{"no time", `limit: {max: 9, window: 1s}`, []line{noTime}, finding.Broken, finding.Gap, "time is not on record"},
		{
			"no actor", `limit: {per: [tenant, actor], max: 9, window: 1s}`,
			[]line{deny(0).with(`"ada"`, "null")}, finding.Broken, finding.Gap, "no record names its actor",
		},
		{"no agent at all", `limit: {per: [agent], max: 1, window: 1s}`, nil, finding.Broken, finding.Gap, "its agent"},
		{"a key", `limit: {per: [arguments.a, agent], max: 2, window: 1d}`, nil, finding.Held, "", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			l := newLab(t)
			l.logs(c.lines...)
			l.config("rules: [{id: own, message: wrong, " + c.rule + "}]")
			report := l.audit()
			severity := severityOfOwn(report)
			status := teamStatus(report)
			if status.Status != c.status || severity != c.severity || !strings.Contains(fmt.Sprint(status, report.Cards), c.words) {
				t.Errorf("%+v, %q\n%+v", status, severity, report.Cards)
			}
			if strings.Contains(report.Summary, "Your rule own was not evaluated") != (c.status == finding.NotEvaluated) {
				t.Errorf("the summary is %q", report.Summary)
			}
		})
	}
}

func TestARuleSeesEachExecutionOfAnID(t *testing.T) {
	// ran is one more execution under the ID r, whose decision does not state the arguments.
	ran := func(ms int, arguments string) []line {
		decision := line(head("timestamp", ms) + "," + party + `,"decision":"allow"}`)
		if arguments == "" {
			return []line{decision, invoked(ms + 2)}
		}
		return []line{decision, arrive(ms+1).with(`{"a":1}`, arguments), invoked(ms + 2)}
	}
	const one, two, day = `{"a":1}`, `{"a":2}`, 86_400_000
	const isOne, limit = `require: 'arguments.a == 1'`, `when: 'id == "r"', limit: {max: 2, window: 1s}`
	for _, c := range []struct {
		name, rule string
		lines      []line
		want       finding.Severity
	}{
		{"the same arguments", isOne, slices.Concat(ran(0, one), ran(100, one)), ""},
		{"other arguments", isOne, slices.Concat(ran(0, one), ran(100, two)), finding.Error},
		{"picked by the second", `when: 'arguments.a == 2', require: false`, slices.Concat(ran(0, one), ran(100, two)), finding.Error},
		{"unknown arguments", isOne, slices.Concat(ran(0, one), ran(100, "")), finding.Gap},
		{"a breach after a gap", isOne, slices.Concat(ran(0, "{}"), ran(100, two)), finding.Error},
		{"arguments tied by a hash", isOne, append(honest("r"), allow(100), invoked(109)), ""},
		{"a later time", `require: 'time < timestamp(1770000060)'`, slices.Concat(ran(0, one), ran(day, one)), finding.Error},
		{"a burst", limit, slices.Concat(ran(0, one), ran(day, one), ran(day+10, one), ran(day+20, one)), finding.Error},
		{"no burst", limit, slices.Concat(ran(0, one), ran(600, one), ran(1200, one)), ""},
		{"denied thrice", limit, []line{deny(0), deny(10), deny(20), blocked(30)}, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			l := newLab(t)
			l.logs(c.lines...)
			l.config("rules: [{id: own, message: wrong, " + c.rule + "}]")
			report := l.audit()
			if severityOfOwn(report) != c.want {
				t.Errorf("%+v", report.Findings)
			}
		})
	}
}

// severityOfOwn returns that of the first finding of the rule own, or "".
func severityOfOwn(r *finding.Report) finding.Severity {
	for _, f := range r.Findings {
		if f.Rule == "own" {
			return f.Severity
		}
	}
	return ""
}

func TestATeamsRuleLeavesTheBenchmarkAlone(t *testing.T) {
	l := newLab(t)
	plain := l.audit()
	l.config("rules: [{id: own, message: wrong, severity: critical, when: ran, require: false}]")
	report := l.audit()
	if broken(report) != "own" || teamStatus(report).Count != report.Traffic.Executed {
		t.Errorf("%s, %+v", broken(report), teamStatus(report))
	}
	if !slices.Equal(report.Gate, plain.Gate) || fmt.Sprint(report.Results[0].Categories) != fmt.Sprint(plain.Results[0].Categories) {
		t.Error("the gate or the scorecard has changed")
	}
}

// overLimit is the definition: a call is over if it and those before it in its window are more than most.
func overLimit(calls []madeCall, most, window, since int) (ids []string) {
	for i, c := range calls {
		inWindow := 0
		for _, earlier := range calls[:i+1] {
			if !earlier.isDenied && earlier.actor == c.actor && c.ms-earlier.ms < window {
				inWindow++
			}
		}
		if !c.isDenied && inWindow > most && c.ms >= since {
			ids = append(ids, c.id)
		}
	}
	slices.Sort(ids)
	return ids
}

func TestALimitAgreesWithCountingEachWindow(t *testing.T) {
	if testing.Short() {
		t.Skip("it makes many audits")
	}
	t.Parallel()
	const rule = "  - {id: %s, message: too many, when: ran, limit: {per: [actor], max: %d, window: %dms}}\n"
	outcomes := map[bool]int{}
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 7))
		l := newLab(t)
		n := 20 + random.IntN(150)
		if seed%20 == 0 { // So many that the sorters and the table spill.
			n = 5000
			l.options.Memory = 1
		}
		calls := l.randomCalls(random, n, 1+random.IntN(4), 3000)
		since := 0
		if seed%3 == 1 {
			since = 1500
			l.options.Since = time.UnixMilli(1_770_000_000_000 + int64(since))
		}
		l.options.MaxFindings = -1
		config := "rules:\n"
		want := map[string][]string{}
		for _, id := range []string{"first", "second"} {
			most, window := 1+random.IntN(12), 10*(1+random.IntN(40))
			config += fmt.Sprintf(rule, id, most, window)
			want[id] = overLimit(calls, most, window, since)
		}
		l.config(config)
		got := map[string][]string{}
		for _, f := range auditLogs(l).Findings {
			got[f.Rule] = append(got[f.Rule], f.RequestID)
		}
		for id := range want {
			slices.Sort(got[id])
			outcomes[len(want[id]) > 0]++
			if !slices.Equal(got[id], want[id]) {
				t.Fatalf("seed %d, %s: %d calls are over, and not %d\n%s", seed, id, len(got[id]), len(want[id]), config)
			}
		}
	}
	if outcomes[true] < 10 || outcomes[false] < 10 {
		t.Errorf("the seeds try too little of one side: %v", outcomes)
	}
}

func rulesOf(t testing.TB, text string) ([]finding.Rule, error) {
	file := filepath.Join(t.TempDir(), "c.yaml")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return verify.Rules(verify.Options{Config: file})
}

var ruleMistakes = map[string]string{
	"when: tol == 'x'\n    require: ran":                          `c.yaml:4: rule own, when: there is no field "tol"; did you mean tool?`,
	"when: ran\n    require: tool":                                `c.yaml:5: rule own, require: "tool" is of the type string`,
	"when: ran":                                                   "c.yaml:2: rule own: it needs require or limit",
	"when:\n    require: ran":                                     "c.yaml:4: rule own, when: the expression is empty",
	"requires: ran":                                               "c.yaml:4: rules.0.requires: unknown key; did you mean require?",
	"require: ! ran":                                              "c.yaml:4: require: to YAML a leading ! is a tag",
	"require: !ran":                                               "c.yaml:4: require: to YAML a leading ! is a tag",
	"require: !ran || tool == 'x'":                                "c.yaml:4: YAML cannot read this line; put the expression in single quotes",
	`require: "x" in scopes`:                                      "c.yaml:4: YAML cannot read this line",
	"require: ran ? true : false":                                 "c.yaml:4: YAML cannot read this line",
	"require: ran\n    severity: high":                            "c.yaml:5: rules.0.severity:",
	"limit: {max: 1, window: soon}":                               `c.yaml:4: rule own, limit.window: "soon" is no span of time`,
	"limit: {max: 0, window: 1m}":                                 "c.yaml:4: rules.0.limit.max:",
	"limit: {max: 1, window: 1m, per: [actr]}":                    "did you mean actor?",
	"limit: {max: 1, windw: 1m}":                                  "did you mean window?",
	"require: ran\n    limit: {max: 1, window: 1m}":               "both require and limit",
	"require: ran\n  - {id: OWN, message: m, require: ran}":       "c.yaml:5: rule OWN, id: another rule has this ID",
	"require: ran\n  - {id: fail-open, message: m, require: ran}": "rule fail-open, id: another rule has this ID",
	"require: ran\n  - {id: ../x, message: m, require: ran}":      "c.yaml:5: rules.1.id:",
}

const ruleHead = "rules:\n  - id: own\n    message: wrong\n    "

func TestAMistakeInARuleHasItsLine(t *testing.T) {
	for rest, want := range ruleMistakes {
		for _, newline := range []string{"\n", "\r\n"} {
			_, err := rulesOf(t, strings.ReplaceAll(ruleHead+rest+"\n", "\n", newline))
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%q gives %v; want %q", rest, err, want)
			}
		}
	}
}

// FuzzTeamRules asks that a rule is either refused with its file, or can be explained and applied.
func FuzzTeamRules(f *testing.F) {
	for rest := range ruleMistakes {
		f.Add(ruleHead + rest)
	}
	f.Add(approvalRule)
	f.Add(ruleHead + "limit: {per: [fields.a, hour], max: 1e0, window: 7d}")
	f.Fuzz(func(t *testing.T, text string) {
		all, err := rulesOf(t, text)
		if err != nil {
			if !strings.Contains(err.Error(), "c.yaml") {
				t.Fatalf("the error names no file: %v", err)
			}
			return
		}
		for _, r := range all {
			if slices.Contains([]string{r.ID, r.Title, r.Summary, r.When, r.Why, r.Fix}, "") {
				t.Fatalf("a rule lacks words: %+v", r)
			}
		}
		l := newLab(t)
		l.logs()
		l.config(text)
		l.audit()
	})
}

func BenchmarkTeamRules(b *testing.B) {
	const five = `rules:
  - {id: a, message: m, when: 'tool == "send_email" && ran', require: 'tier != "unknown"'}
  - {id: b, message: m, when: 'size(chain) > 3', require: '!ran'}
  - {id: c, message: m, when: 'tool.startsWith("admin")', require: 'decision == "deny"'}
  - {id: d, message: m, when: ran, require: '!has(arguments.force)'}
  - {id: e, message: m, when: ran, limit: {per: [tenant, actor], max: 100000, window: 1m}}
`
	dir := writeTraffic(b, func(text string) string { return text })
	if err := (sample.Lab{"five.yaml": five, "none.yaml": ""}).Write(dir); err != nil {
		b.Fatal(err)
	}
	for _, name := range []string{"none", "five"} {
		b.Run(name, func(b *testing.B) {
			options := verify.Options{Config: filepath.Join(dir, name+".yaml")}
			for b.Loop() {
				if _, err := verify.Logs(b.Context(), []string{filepath.Join(dir, "results")}, options); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
