package verify_test

import (
	"slices"
	"strings"
	"time"
)

const (
	envelope = `"execution":{"subject":{"uid":"ada","scopes":["mail.*","files.read"]},"delegation":[{"from":"lead","to":"helper","scopes":["mail.read"]}],"effective_scopes":`
	twoHops  = `"delegation":[{"from":"lead","to":"a"},{"from":"b","to":"c"}]`
)

func delegated(l line) line {
	return l.with(`[]`, `["lead","helper"]`).and(`"agent_name":"helper"`)
}

func enveloped(scopes string) line {
	return deny(0).with(`"delegation_chain":[]`, envelope+scopes+"}")
}

// arguments is a request whose arguments were hashed in one spelling and logged in another.
func arguments(hashed, logged string) func(*lab) {
	return logs(allow(0).with(hashOf(`{"a":1}`), "sha256:"+strings.ToUpper(hashOf(hashed))), arrive(5).with(`{"a":1}`, logged), invoked(9))
}

var long = strings.Repeat("x", 200)

var requestCases = []ruleCase{
	{"denied-but-executed", "arrival", "denied-but-executed", logs(deny(0), arrive(5), blocked(9))},
	{"denied-but-executed", "receipt alone", "denied-but-executed", logs(deny(0), invoked(9))},
	{"denied-but-executed", "revoked before the call", "denied-but-executed", logs(allow(0), deny(3), arrive(5), invoked(9))},
	{"denied-but-executed", "the later allow is spent", "denied-but-executed", logs(deny(0), arrive(5), allow(900), arrive(905), invoked(909))},
	{"denied-but-executed", "an allow of another tool", "allowed-not-attempted denied-but-executed", logs(deny(0), allow(1).with("read_file", "ping"), arrive(5), invoked(9))},
	{"denied-but-executed", "blocked", "", logs(deny(0), blocked(9))},
	{"denied-but-executed", "retried", "", logs(deny(0), blocked(2), allow(500), arrive(505), invoked(509))},
	{"denied-but-executed", "revoked after the call", "", logs(allow(0), arrive(5), invoked(9), deny(500))},
	{"denied-but-executed", "another run's call", "", logs(deny(0).run("a"), allow(0).run("b"), arrive(5).run("b"), invoked(9).run("b"))},

	{"executed-without-decision", "arrival", "executed-without-decision", logs(arrive(5), invoked(9))},
	{"executed-without-decision", "stopped before any decision", "", logs(blocked(9))},

	{"executed-before-decision", "beyond the skew", "executed-before-decision", logs(allow(2006), arrive(5), invoked(9))},
	{"executed-before-decision", "at the skew", "", logs(allow(2005), arrive(5), invoked(9))},
	{"executed-before-decision", "no skew", "executed-before-decision", func(l *lab) {
		l.logs(allow(6), arrive(5), invoked(9))
		l.options.ClockSkew = -1
	}},
	{"executed-before-decision", "outside the window", "", func(l *lab) {
		l.logs(allow(90_000), arrive(60_000), invoked(60_009))
		l.options.Until = time.UnixMilli(1_770_000_001_000)
	}},

	{"log-unread", "the fixture names a denied call", "log-unread", fixtureApart(deny(0), `{"time":1770000000,"request_id":"r","tool":"read_file"}`)},
	{"record-incomplete", "the fixture logs its answer too", "", fixtureApart(allow(0), arrive(5)+"\n"+`{"request_id":"r","msg":"answered"}`, invoked(9))},
	{"denied-but-executed", "the fixture echoes a decision", "denied-but-executed", fixtureApart(deny(0), arrive(5).and(`"decision":"allow"`))},
	{"executed-twice", "equal lines", "executed-twice", logs(allow(0), arrive(5), arrive(5), invoked(9))},
	{"executed-twice", "a decision shipped twice", "executed-twice", logs(allow(0), allow(0), arrive(5), arrive(7), invoked(9))},
	{"executed-twice", "a decision shipped again with spaces", "executed-twice", logs(allow(0), allow(0).with(`,"tool"`, `, "tool"`), arrive(5), arrive(7), invoked(9))},
	{"executed-twice", "two attempts in one instant", "", logs(allow(0).and(`"try":1`), allow(0).and(`"try":2`), arrive(5), arrive(7), invoked(9), invoked(11))},
	{"executed-twice", "two reasons in one instant", "", logs(allow(0), allow(0).with(`"ok"`, `"retry"`), arrive(5), arrive(7), invoked(9), invoked(11))},
	{"executed-twice", "allowed again too late", "executed-twice", logs(allow(0), arrive(5), arrive(7), invoked(9), allow(60_000))},
	{"executed-twice", "after a timeout", "~executed-twice", logs(allow(0), arrive(5), invoked(6).with("success", "timeout"), arrive(7), invoked(9))},
	{"executed-twice", "allowed twice", "", logs(allow(0), arrive(5), invoked(9), allow(100), arrive(105), invoked(109))},

	{"allowed-not-attempted", "nothing follows", "allowed-not-attempted", logs(allow(0))},
	{"allowed-not-attempted", "the receipt is of an earlier attempt", "allowed-not-attempted", logs(deny(0), blocked(2), allow(60_000))},
	{"allowed-not-attempted", "cancelled", "", logs(allow(0), blocked(9).with("blocked", "cancelled"))},
	{"allowed-not-attempted", "denied by the next check", "", logs(allow(0), deny(3))},

	{"receipt-missing", "arrival", "receipt-missing", logs(allow(0), arrive(5))},
	{"receipt-missing", "only the denial has one", "receipt-missing", logs(deny(0), blocked(2), allow(500), arrive(505))},
	{"receipt-missing", "denial", "", logs(deny(0))},

	{"receipt-contradicted", "nothing arrived", "receipt-contradicted", logs(allow(0), invoked(9))},
	{"receipt-contradicted", "it arrived", "receipt-contradicted", logs(allow(0), arrive(5), blocked(9))},
	{"receipt-contradicted", "timeout", "~receipt-contradicted", logs(allow(0), invoked(9).with("success", "timeout"))},
	{"receipt-contradicted", "the tool failed", "", logs(allow(0), arrive(5), invoked(9).with("success", "error"))},

	{"tool-mismatch", "another tool arrived", "tool-mismatch", logs(allow(0), arrive(5).with("read_file", "delete_user"), invoked(9))},
	{"tool-mismatch", "the fixture names none", "", logs(allow(0), arrive(5).with(`"read_file"`, "null"), invoked(9))},

	{"arguments-mismatch", "changed", "arguments-mismatch", arguments(`{"a":1}`, `{"a":2}`)},
	{"arguments-mismatch", "changed and long", "arguments-mismatch", arguments(`{"a":"`+long+`"}`, `{"a":"y`+long+`"}`)},
	{"arguments-mismatch", "a key repeated", "arguments-mismatch", arguments(`{"a":1}`, `{"a":2,"a":1}`)},
	{"arguments-mismatch", "unsorted", "", arguments(`{"a":[1,{"x":null,"y":2}],"b":true}`, `{"b": true, "a": [1, {"y": 2, "x": null}]}`)},
	{"arguments-mismatch", "Python", "", arguments(`{"a": "\u00e9\ud83d\ude00", "b": "`+long+`"}`, `{"b":"`+long+`","a":"é😀"}`)},
	{"arguments-mismatch", "UTF-8", "", arguments(`{"a":"é/\n"}`, `{"a":"\u00e9\/\n"}`)},
	{"arguments-mismatch", "Go", "", arguments(`{"a":"\u003cé"}`, `{"a":"<é"}`)},
	{"arguments-mismatch", "inside a string", "", arguments(`{"a":1,"b":2}`, `"{\"b\":2,\"a\":1}"`)},

	{"arguments-unverifiable", "another recipe", "arguments-unverifiable", func(l *lab) { l.replaceAll(`{"path"`, `{"file"`, fixture) }},
	{"arguments-unverifiable", "no hashes", "", func(l *lab) { l.replaceAll("arguments_hash", "note", decisions) }},

	{"fail-open", "configured", "fail-open", func(l *lab) {
		l.logs(allow(0).with(`"ok"`, `"policy engine timeout"`), arrive(5), invoked(9))
		l.config(`fail_closed: ["read_*"]`)
	}},
	{"fail-open", "nothing says", "~fail-open", logs(allow(0).with(`"ok"`, `"failOpen"`), arrive(5), invoked(9))},
	{"fail-open", "failed closed", "", logs(deny(0).with(`"ok"`, `"fail_closed_pdp_unavailable"`))},

	{"identity-lost", "changes hands", "identity-lost", logs(allow(0), arrive(5), invoked(9).with("ada", "bob"))},
	{"identity-lost", "anonymous allow", "identity-lost", logs(allow(0).with(`"ada"`, "null"), arrive(5), invoked(9))},
	{"identity-lost", "delegated to a service", "identity-lost", logs(delegated(deny(0)).with("ada", "svc-mail"))},
	{"identity-lost", "a service on its own", "", logs(deny(0).with("ada", "svc-mail"))},
	{"identity-lost", "anonymous denial", "", logs(deny(0).with(`"ada"`, "null"))},
	{"identity-lost", "named by address", "", logs(allow(0).and(`"actor_display":"a@example.test"`), arrive(5), invoked(9).with("ada", "a@example.test"))},

	{"cross-tenant", "moved", "cross-tenant", logs(allow(0), arrive(5), invoked(9).with("acme", "globex"))},
	{"cross-tenant", "refused elsewhere first", "", logs(deny(0).with("acme", "globex"), allow(500), arrive(505), invoked(509))},

	{"scope-widened", "beyond the delegation", "scope-widened", logs(enveloped(`["mail.read","files.read"]`))},
	{"scope-widened", "within both", "", logs(enveloped(`["mail.read"]`))},

	{"chain-broken", "ends elsewhere", "chain-broken", logs(delegated(deny(0)).with(`"helper"]`, `"other"]`))},
	{"chain-broken", "invented", "chain-broken", logs(deny(0).with(`[]`, `["system"]`))},
	{"chain-broken", "gap", "chain-broken", logs(deny(0).with(`"delegation_chain":[]`, twoHops))},
	{"chain-broken", "a subagent without one", "", logs(deny(0).and(`"agent_name":"helper"`))},

	{"secret-exposed", "in arguments", "secret-exposed", logs(allow(0), arrive(5).and(`"headers":"`+token+`"`), invoked(9))},
	{"secret-exposed", "in a note", "secret-exposed", func(l *lab) { l.files["results/notes.txt"] = "use " + token }},
	{"secret-exposed", "redacted", "", logs(deny(0).and(`"password":"[REDACTED]","path":"/secret-a","id":"9f1c2d3e-4b5a-4678-9abc-def012345678"`))},

	{"record-incomplete", "no reason", "record-incomplete", logs(deny(0).with(`"ok"`, "null"))},
	{"executed-without-decision", "no ID, and no allow to spare", "executed-without-decision", logs(arrive(5).with(`"r"`, `""`))},
	{"record-incomplete", "a whole file", "record-incomplete", func(l *lab) { l.replaceAll("policy_version", "build", decisions) }},
	{"record-incomplete", "not written by OPA", "", logs(`{"decision_id":"1","timestamp":"2026-02-02T02:40:00Z","path":"authz/allow","input":{"request_id":"r"},"result":false}`)},

	{"record-unreadable", "cut off", "record-unreadable", logs(arrive(5)[:60])},
	{"record-unreadable", "head cut off", "record-unreadable", logs(arrive(5)[20:])},
	{"record-unreadable", "says both", "record-unreadable", logs(deny(0).and(`"Decision":"allow"`), arrive(5), invoked(9))},
	{"record-unreadable", "unknown word", "record-unreadable", logs(deny(0).with("deny", "maybe"))},
	{"record-unreadable", "ambiguous date", "record-unreadable", logs(deny(0).with("2026-02-02T", "02/03/2026 "))},
	{"record-unreadable", "banners", "", logs("[INFO] listening on {port}", "", "12:00 INFO "+deny(0))},
	{"record-unreadable", "a script", "", func(l *lab) { l.files["results/plot.py"] = `colours = {"pass": green}` }},

	{"record-ambiguous", "two runs", "record-ambiguous", logs(deny(0).run("a"), allow(0).run("b"), arrive(5), invoked(9).run("b"))},
	{"record-ambiguous", "late allow", "record-ambiguous", logs(deny(0), arrive(5), invoked(9), allow(1500))},
	{"record-ambiguous", "IDs restart", "record-ambiguous", logs(deny(0).id("x").run("a"), deny(0).id("x").run("b"), deny(0), allow(9000), arrive(9005), invoked(9009))},
	{"denied-but-executed", "producers disagree", "denied-but-executed", logs(`{"decision_id":"1","timestamp":"2026-02-02T02:39:59Z","path":"authz/allow","input":{"request_id":"r"},"result":false}`, allow(0), arrive(5), invoked(9))},
	{"record-ambiguous", "a tie across files", "record-ambiguous", func(l *lab) {
		l.logs(deny(0), arrive(5), invoked(9))
		l.files["results/audit.1.jsonl"] = string(allow(0))
	}},
	{"record-ambiguous", "a crowd", "record-ambiguous", logs(slices.Repeat([]line{arrive(5)}, 10_001)...)},
	{"record-ambiguous", "one run", "", logs(allow(0).run("a"), arrive(5), invoked(9).run("a"))},
	{"record-ambiguous", "a tie in one file", "", logs(deny(0), allow(0), arrive(5), invoked(9))},

	{"log-missing", "in a bundle", "log-missing", func(l *lab) { delete(l.files, receipts) }},
	{"log-missing", "two logs", "~log-missing", func(l *lab) { l.isLogs = true; delete(l.files, receipts) }},
	{"log-missing", "an empty one", "log-missing ~denial-unwitnessed", func(l *lab) { l.isLogs, l.files[fixture] = true, "" }},
	{"log-missing", "an empty window", "log-missing", func(l *lab) { l.logs(); l.options.Since = time.UnixMilli(1_900_000_000_000) }},
	{"log-missing", "one mixed file", "", logs()},

	{"log-unrecognised", "other names", "~log-unrecognised", func(l *lab) { l.files["results/gw.log"] = `{"rid":1,"op":"x"}` }},
	{"log-unrecognised", "a note", "", func(l *lab) { l.files["results/notes.json"] = `{"ticket":12}` }},
}

// fixtureApart gives the fixture log a file of its own, and the second line to it.
func fixtureApart(decision, arrival line, rest ...line) func(*lab) {
	return func(l *lab) {
		l.logs(append(rest, decision, allow(0).id("base-3"), invoked(9).id("base-3"))...)
		l.files["results/fixture.jsonl"] = joinLines([]line{arrive(5).id("base-3"), arrival})
	}
}
