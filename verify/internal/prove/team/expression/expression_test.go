package expression

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/prove/team/row"
)

func newTestCompiler(t testing.TB) *Compiler {
	t.Helper()
	compiler, err := NewCompiler(Names{Sources: []string{"approvals", "tickets"}, Rules: []string{"fail-open"}})
	if err != nil {
		t.Fatal(err)
	}
	return compiler
}

// scopeWith has loaded an allowed call with these arguments and one approval. The source tickets has no file.
func scopeWith(arguments string) *Scope {
	decision := &model.Record{
		Time:           time.Date(2026, 7, 4, 22, 30, 0, 0, time.UTC).UnixNano(),
		Party:          &model.Party{Actor: "ada"},
		Event:          &model.Event{Effect: model.Yes, Tool: "send_email", Chain: []string{"planner", "mailer"}},
		Fields:         []byte(`{"host":"gw-1","http.route":"/x"}`),
		ClearArguments: []byte(arguments),
	}
	approval := &model.Record{Event: &model.Event{Source: "approvals"}, Fields: []byte(`{"approver":"bob"}`)}
	all := []*model.Record{decision}
	r := new(row.Row)
	r.Load(&calls.Call{ID: []byte("r"), Records: all, Decisions: all, Context: []*model.Record{approval}}, nil)
	scope := NewScope(map[string]row.Source{"approvals": {}, "tickets": {Absence: "no file of tickets"}})
	scope.Load(r)
	return scope
}

func TestConditions(t *testing.T) {
	long := `{"s":"` + strings.Repeat("a", 200_000) + `"}`
	const usual = `{"to":"x@other.example","n":3,"ratio":0.5,"cc":["a","b"],"deep":{"on":true},"none":null}`
	many := `{"list":[` + strings.Repeat("1,", 5000) + `1]}`
	compiler := newTestCompiler(t)
	for _, c := range []struct{ text, arguments, want string }{
		{`tool == "send_email" && decision == "allow" && !ran`, usual, "true"},
		{`agent == "mailer" && size(chain) == 2 && "planner" in chain`, usual, "true"},
		{`arguments.to.endsWith("@acme.example")`, usual, "false"},
		{`arguments.n > 2.5 && arguments.ratio < 1 && arguments.n == 3.0`, usual, "true"},
		{`arguments.cc.all(a, size(a) == 1) && arguments.deep.on && arguments.none == null`, usual, "true"},
		{`fields["http.route"] == "/x" && fields.host.matches("^gw-")`, usual, "true"},
		{`has(arguments.bcc) || arguments.?bcc.orValue("") != ""`, usual, "false"},
		{`arguments.to == "é"`, `{"\u0074o":"\u00e9"}`, "true"},
		{`time.getHours("Europe/Oslo") == 0 && time.getDayOfWeek("Europe/Oslo") == 0`, usual, "true"},
		{`time.getHours("-02:00") == 20 && time > timestamp("2026-07-04T00:00:00Z")`, usual, "true"},
		{`context.exists(c, c.source == "approvals" && c.fields.approver != actor)`, usual, "true"},
		// What is not needed for the answer may be missing.
		{`arguments.bcc == "x" && ran`, usual, "false"},
		// What is not known is never taken for false.
		{`arguments.too == "x"`, usual, "no such key: too; did you mean to?"},
		{`has(arguments.to)`, ``, "no record has the call's arguments in clear"},
		{`"to" in arguments`, ``, "no record has the call's arguments in clear"},
		{`arguments.to == "a"`, `{"to":"a","to":"b"}`, `the key "to" is given twice`},
		{`arguments.to.endsWith("x")`, `{"to":["x"]}`, "no such overload"},
		{`arguments.none != actor`, usual, "it compares null with a text"},
		{`arguments.cc != actor`, usual, "it compares a list with a text"},
		{`arguments.force != true`, `{"force":"true"}`, "it compares a text with true or false"},
		{`arguments.?force.orValue(false) == true`, `{"force":1}`, "it compares a number with true or false"},
		{`arguments.cc.all(a, a != 1)`, usual, "it compares a text with a number"},
		{`!(arguments.n in ["3", "4"])`, usual, "it compares a number with a text"},
		{`"root" in arguments.roles`, `{"roles":["a",["root"]]}`, "it compares a text with a list"},
		{`"x" in arguments.to`, usual, "it looks for a value in a text"},
		{`arguments.to != null && arguments.n != 3.5 && type(arguments.to) == string`, usual, "true"},
		{`arguments.n in [true, "3", 4] || "c" in arguments.cc || "bcc" in arguments`, usual, "false"},
		{`arguments.none in ["a", null] && "b" in arguments.cc && "to" in arguments`, usual, "true"},
		{`arguments.list.exists(a, 2 in arguments.list)`, many, "costs more than the limit"},
		{`arguments.s.replace("a", arguments.s) != ""`, long, "one step, replace, would cost more"},
		{`arguments.s.replace("a", "bc").endsWith("bc") && arguments.s.replace("a", "b", 1).startsWith("ba")`, long, "true"},
		{`arguments.s.split("").join(arguments.s) != ""`, long, "one step, join, would cost more"},
		{`arguments.cc.join("+").indexOf("+") == 1 && arguments.cc.join().lastIndexOf("b", 1) == 1`, usual, "true"},
		{`"%s".format([[arguments.s.split("")]]) != ""`, long, "one step, format, would cost more"},
		{`"%s!".format([arguments.cc[1]]) == "b!"`, usual, "true"},
		{`arguments.s.indexOf(arguments.s.substring(1000) + "b") > 0`, long, "more than the limit"},
		{`arguments.s.matches("(a{1,30}){1,30}b")`, long, "one step, matches, would cost more"},
		{`arguments.s.matches(arguments.s)`, long, "more than the limit"},
		{`arguments.s.matches("^a+$") && matches("ab", arguments.s.substring(0, 1))`, long, "true"},
		{`arguments.n.matches("a") || arguments.n.replace("a", "b") == ""`, usual, "overload"},
		{`arguments.n`, usual, "not true or false"},
		{`context.exists(c, c.source == "tickets")`, usual, "no file of tickets"},
		{`size(context) == 0`, usual, "no file of tickets"},
		{`context.all(c, c.source == "approvals" && c.time < time)`, usual, "the time is not on record"},
		{`arguments.list.all(a, a == 1)`, many, "true"},
		{`arguments.list.all(a, arguments.list.all(b, a == b))`, many, "costs more than the limit of 1000000"},
	} {
		condition, err := compiler.Compile(c.text)
		if err != nil {
			t.Errorf("%s: %v", c.text, err)
			continue
		}
		scope := scopeWith(c.arguments)
		for range 2 { // Nothing of one evaluation may be left for the next.
			isTrue, err := scope.Evaluate(condition)
			got := map[bool]string{true: "true", false: "false"}[isTrue]
			isAnswer := c.want == "true" || c.want == "false"
			if isAnswer && (err != nil || got != c.want) || !isAnswer && (err == nil || !strings.Contains(err.Error(), c.want)) {
				t.Errorf("%s gives %s, %v; want %s", c.text, got, err, c.want)
			}
		}
	}
}

func TestMistakes(t *testing.T) {
	compiler := newTestCompiler(t)
	for text, want := range map[string]string{
		` `:                                     "the expression is empty",
		`ran && actr == "x"`:                    "did you mean actor?\n  ran && actr == \"x\"\n         ^",
		`user == "x"`:                           "did you mean actor?",
		`region == "x"`:                         "did you mean reason?",
		`zone == "x"`:                           "a log's own key is fields.zone",
		`tool == send_email`:                    `a text needs its quotes, as in "send_email"`,
		`tool = "x"`:                            "Syntax error",
		`tool.endswith("x")`:                    "did you mean endsWith?",
		`tool`:                                  "of the type string, and not true or false",
		`ran == "true"`:                         "no matching overload",
		`decision in ["allow", "denied"]`:       "did you mean deny?",
		`"fail-opn" in findings`:                "did you mean fail-open?",
		`context.exists(c, c.source == "aprv")`: "there is no context source",
		`context.exists(c, c.approver == "x")`:  "fields.approver",
		`tool.matches("(")`:                     "invalid matches argument",
		`time > timestamp("yesterday")`:         "invalid timestamp argument",
		`time.getHours("Local") > 1`:            "is no time zone",
		`time.getHours(fields.zone) > 1`:        "write the time zone as a text",
		strings.Repeat("ran && ", 3000) + "ran": "exceeds limit",
	} {
		_, err := compiler.Compile(text)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s gives %v; want %q", text, err, want)
		}
	}
}

func TestOnlyTheDetailMustBeKept(t *testing.T) {
	compiler := newTestCompiler(t)
	for text, want := range map[string]bool{
		`tool == "arguments"`:                   false,
		`chain.exists(fields, fields == "x")`:   false,
		`chain.exists(fields, has(.fields.x))`:  true,
		`has(arguments.to)`:                     true,
		`context.exists(c, c.fields.ok == "y")`: true,
	} {
		condition, err := compiler.Compile(text)
		if err != nil || condition.NeedsDetail() != want {
			t.Errorf("%s: %+v, %v", text, condition, err)
		}
	}
}

// FuzzCondition asks that no expression and no arguments panic, and that an answer repeats.
func FuzzCondition(f *testing.F) {
	f.Add(`arguments.a.exists(k, k == tool) || time.getHours("UTC") > 1`, `{"a":{"b":[1e999,null]}}`)
	f.Add(`arguments == {"a": 1} && context.map(c, c.fields).size() > 0`, `{"a":1,"a":2}`)
	f.Add(`"%s".format([arguments]).replace("", "x") in findings`, `["\ud800"]`)
	compiler := newTestCompiler(f)
	f.Fuzz(func(t *testing.T, text, arguments string) {
		arguments = strings.TrimSpace(arguments)
		condition, err := compiler.Compile(text)
		if err != nil || !json.Valid([]byte(arguments)) {
			return
		}
		first, firstErr := scopeWith(arguments).Evaluate(condition)
		if firstErr != nil && strings.Contains(firstErr.Error(), "internal error") {
			t.Fatal(firstErr)
		}
		second, secondErr := scopeWith(arguments).Evaluate(condition)
		if first != second || (firstErr == nil) != (secondErr == nil) {
			t.Fatalf("first %v, %v; then %v, %v", first, firstErr, second, secondErr)
		}
	})
}
