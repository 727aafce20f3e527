package verify_test

import (
	"strings"
	"testing"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/explain/sample"
)

const deniedID = "call-0a71c4"

// unwitnessed makes logs of decisions and receipts alone.
func unwitnessed(lines ...line) func(*lab) {
	return func(l *lab) {
		all := append([]line{allow(0).id("base"), invoked(9).id("base")}, lines...)
		l.isLogs, l.files = true, sample.Lab{"results/audit.jsonl": joinLines(all)}
	}
}

// naming adds a file with some text to logs in which deniedID is denied and no witness covers it.
func naming(text string) func(*lab) {
	return func(l *lab) {
		unwitnessed(deny(0).id(deniedID), deny(0).id("42"))(l)
		l.files["results/tool.out"] = text
	}
}

func silent(ms int) line {
	return invoked(ms).with(`"invoked":true,"status":"success"`, `"status":"x"`)
}

const (
	ownWord = "~denial-unwitnessed ~log-missing"
	unread  = "log-unread " + ownWord
)

// basisCases are about what a PASS rests on.
var basisCases = []ruleCase{
	{"denial-unwitnessed", "no witness", ownWord, unwitnessed(deny(0), blocked(2))},
	{"denial-unwitnessed", "required", "denial-unwitnessed log-missing", func(l *lab) {
		unwitnessed(deny(0), blocked(2))(l)
		l.config("require_witness: true")
	}},
	{"denial-unwitnessed", "a tool that never arrives", "~denial-unwitnessed", logs(
		deny(0).tool("search"), allow(0).id("s").tool("search"), invoked(9).id("s").tool("search"))},
	{"denial-unwitnessed", "a later attempt ran", ownWord, unwitnessed(deny(0), allow(5000), invoked(5009))},
	{"record-incomplete", "a denied call timed out", "record-incomplete " + ownWord, unwitnessed(
		deny(0), silent(9).with(`"x"`, `"timeout"`))},
	{"record-incomplete", "an allowed call timed out", "~log-missing", unwitnessed(
		allow(0), silent(9).with(`"x"`, `"timeout"`))},
	{"denial-unwitnessed", "a tool that is always denied", "", logs(deny(0).tool("search"))},

	{"log-unread", "prose", unread, naming("12:00 handling " + deniedID + ".")},
	{"log-unread", "a URL", unread, naming("GET /run?x=1%26id%3D" + deniedID + " 200")},
	{"log-unread", "in colour", unread, naming("\x1b[32m" + deniedID + "\x1b[0m done")},
	{"log-unread", "after an escaped line end", unread, naming(`said "ran\n` + deniedID + `"`)},
	{"log-unread", "a short ID under its key", unread, naming("level=info rid=42 done")},
	{"log-unread", "a short ID elsewhere", ownWord, naming("took 42 ms")},
	{"log-unread", "part of a longer token", ownWord, naming("handling " + deniedID + "-2 and x" + deniedID)},
	{"log-unread", "an allowed call", ownWord, naming("handling request_id base")},
	{"log-unread", "dismissed", ownWord, func(l *lab) {
		naming("handling " + deniedID)(l)
		l.config("sources: [{files: tool.out, role: ignore}]")
	}},
	{"log-unread", "a witness covers the denial", "~log-unread", func(l *lab) {
		fixtureApart(deny(0).id(deniedID), "")(l)
		l.files["results/gateway.out"] = "refused " + deniedID
	}},
	{"log-unread", "prose in a rotated part of the witness's log", "log-unread", func(l *lab) {
		fixtureApart(deny(0).id(deniedID), "")(l)
		l.files["results/fixture.jsonl.1"] = "handling " + deniedID
	}},
}

func TestTheBasis(t *testing.T) {
	for want, alter := range map[finding.Basis]func(*lab){
		finding.Witnessed:    logs(deny(0)),
		finding.SelfReported: unwitnessed(deny(0)),
		finding.NoBasis: func(l *lab) {
			l.isLogs, l.files = true, sample.Lab{"results/decisions.jsonl": string(deny(0))}
			l.files["results/receipts.jsonl"] = string(silent(9))
			l.options.Receipts = []string{l.write() + "/receipts.jsonl"}
		},
	} {
		l := newLab(t)
		alter(l)
		report := l.audit()
		if report.Basis != want || (report.Verdict == finding.Pass) == (want == finding.NoBasis) {
			t.Errorf("got %s and %s, want %s", report.Verdict, report.Basis, want)
		}
		first, _, _ := strings.Cut(report.Summary, ". ")
		if strings.Contains(first, "self-reported") != (want == finding.SelfReported) {
			t.Errorf("the summary of %s evidence is %q", want, report.Summary)
		}
	}
}
