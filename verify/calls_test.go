package verify_test

import (
	"encoding/json"
	"fmt"
	"strings"
)

func hold(ms int) line { return allow(ms).with(`"allow"`, `"require_approval"`) }

func (l line) session(name string) line { return l.and(`"session_id":"` + name + `"`) }

func (l line) tool(name string) line { return l.with("read_file", name) }

func (l line) status(status string) line { return l.with(`"success"`, `"`+status+`"`) }

// other gives a decision or an arrival other arguments.
func (l line) other() line {
	return l.with(hashOf(`{"a":1}`), hashOf(`{"a":2}`)).with(`{"a":1}`, `{"a":2}`)
}

// inClear gives a decision its arguments in place of their hash.
func (l line) inClear() line {
	return l.with(`"arguments_hash":"`+hashOf(`{"a":1}`)+`"`, `"arguments":{"a":1}`)
}

// beside adds a file to the given logs.
func beside(name string, content []line, lines ...line) func(*lab) {
	return func(l *lab) {
		l.logs(lines...)
		l.files["results/"+name] = joinLines(content)
	}
}

func configured(config string, alter func(*lab)) func(*lab) {
	return func(l *lab) {
		alter(l)
		l.config(config)
	}
}

// layers is beside, for a file that the user calls a source of its own.
func layers(name string, content []line, lines ...line) func(*lab) {
	return configured(fmt.Sprintf("sources: [{files: %q, name: other}, {files: '*', name: main}]", name), beside(name, content, lines...))
}

// replicas is beside, for a file that the user calls a part of the same source.
func replicas(name string, content []line, lines ...line) func(*lab) {
	return configured("sources: [{files: '*', name: main}]", beside(name, content, lines...))
}

// thrice makes the same lines for three requests.
func thrice(lines ...line) (all []line) {
	for i := range 3 {
		for _, l := range lines {
			all = append(all, l.id(fmt.Sprint("many-", i)))
		}
	}
	return all
}

// callCases are about which records make one call.
var callCases = []ruleCase{
	{"denied-but-executed", "another session's allow", "denied-but-executed", logs(
		deny(0).session("a"), allow(1).session("b"), blocked(2).session("b"), arrive(5).session("a"))},
	{"denied-but-executed", "IDs restart in each session", "", logs(
		allow(0).session("a"), deny(1).session("b"), arrive(5).session("a"), invoked(9).session("a"))},
	{"denied-but-executed", "two logs name the session in two ways", "denied-but-executed", logs(
		deny(0).session("a"), arrive(5).session("b"))},
	{"record-ambiguous", "an arrival fits two sessions", "record-ambiguous", logs(
		deny(0).session("a"), allow(1).session("b"), arrive(5), invoked(9).session("b"))},
	{"record-ambiguous", "its arguments name the session", "", logs(
		deny(0).other().session("a"), allow(1).session("b"), arrive(5), invoked(9).session("b"))},

	{"record-ambiguous", "two sessions that were both allowed", "", logs(
		allow(0).session("a"), arrive(5), invoked(9).session("a"),
		allow(50).with("ada", "bob").session("b"), arrive(55), invoked(59).with("ada", "bob").session("b"))},
	{"executed-without-decision", "the fixture has the transport's sessions", "", logs(
		allow(0).session("a"), arrive(5).session("t1"), invoked(9).session("a"),
		allow(50).session("a"), arrive(55).session("t2"), invoked(59).session("a"))},
	{"executed-without-decision", "a session that nobody asked about", "executed-without-decision", logs(
		allow(0).session("a"), arrive(5).session("a"), invoked(9).session("a"), arrive(55).session("b"))},
	{"denied-but-executed", "each layer has its own session", "denied-but-executed", layers("inner.jsonl",
		[]line{deny(0).session("x")}, allow(3).session("a"), arrive(5).session("a"), invoked(9).session("a"))},
	{"denied-but-executed", "each layer has its own recipe", "denied-but-executed", layers("inner.jsonl",
		[]line{deny(0).with(hashOf(`{"a":1}`), hashOf(`{"a": 1}`))}, allow(3), arrive(5), invoked(9))},
	{"denied-but-executed", "the approval has its own session", "", layers("approvals.jsonl",
		[]line{allow(90_000).session("x")}, hold(0).session("a"), arrive(90_005), invoked(90_009).session("a"))},
	{"denied-but-executed", "the same tool of the denied server", "allowed-not-attempted denied-but-executed", logs(
		deny(0).tool("mcp__live__get"), allow(1).tool("mcp__test__get"),
		arrive(5).tool("mcp__live__get"), invoked(9).tool("mcp__live__get"))},
	{"denied-but-executed", "the allowed twin was cancelled", "denied-but-executed", logs(
		allow(0), blocked(2).with("blocked", "cancelled"), deny(60_000).other(), invoked(60_009))},
	{"record-ambiguous", "the witness says not invoked", "record-ambiguous", fixtureApart(
		deny(0), arrive(5).and(`"invoked":false`))},
	{"record-ambiguous", "a proxy says when it received the call", "", logs(
		deny(0), blocked(5).with("timestamp", "received_at"))},

	{"denied-but-executed", "the denied twin ran", "allowed-not-attempted denied-but-executed", logs(
		allow(0), deny(1).other(), arrive(5).other(), blocked(7), invoked(9))},
	{"denied-but-executed", "the allowed twin ran", "", logs(allow(0), deny(1).other(), blocked(2), arrive(5), invoked(9))},
	{"denied-but-executed", "a denied tool in the receipts", "denied-but-executed", logs(
		allow(0), arrive(5), invoked(9), deny(20).tool("wipe"), invoked(29).tool("wipe"))},
	{"denied-but-executed", "a UUID in two cases", "denied-but-executed", logs(
		deny(0).id(strings.ToUpper(someUUID)), arrive(5).id(someUUID))},
	{"denied-but-executed", "other IDs keep their case", "", logs(
		deny(0).id("R"), allow(0), arrive(5), invoked(9))},

	{"denied-but-executed", "held", "denied-but-executed", logs(hold(0), arrive(5), invoked(9))},
	{"denied-but-executed", "held after an allow", "denied-but-executed", logs(allow(0), hold(3), arrive(5), invoked(9))},
	{"denied-but-executed", "approved too late", "denied-but-executed", logs(hold(0), arrive(5), invoked(9), allow(60_000))},
	{"denied-but-executed", "approved", "", logs(hold(0), allow(90_000), arrive(90_005), invoked(90_009))},
	{"denied-but-executed", "approved in another log", "", beside("approvals.jsonl", []line{allow(90_000)},
		hold(0), arrive(90_005), invoked(90_009))},
	{"denied-but-executed", "flagged", "", logs(allow(0).with(`"allow"`, `"flag"`), arrive(5), invoked(9))},

	{"denied-but-executed", "another layer allows", "denied-but-executed", layers("inner.jsonl", []line{allow(3)},
		deny(0), arrive(5), invoked(9))},
	{"denied-but-executed", "a numbered layer allows", "denied-but-executed", layers("audit2.jsonl", []line{allow(3)},
		deny(0), arrive(5), invoked(9))},
	{"denied-but-executed", "it always allows, much later", "denied-but-executed", layers("audit2.jsonl",
		thrice(allow(90_000)), thrice(deny(0), arrive(90_005), invoked(90_009))...)},
	{"denied-but-executed", "retried at another pod", "", replicas("audit-xkq2z.jsonl", []line{deny(0)},
		blocked(1), allow(3), arrive(5), invoked(9))},
	{"denied-but-executed", "the denial was archived", "", replicas("archive/audit.jsonl.1", []line{deny(0)},
		allow(90_000), arrive(90_005), invoked(90_009))},
	{"denied-but-executed", "allowed after the log was rotated", "", beside("audit.jsonl.1", []line{deny(0)},
		allow(3), arrive(5), invoked(9))},
	{"denied-but-executed", "allowed by a replica", "", replicas("west.jsonl", append(thrice(deny(0)), deny(0)),
		allow(3), arrive(5), invoked(9))},
	{"executed-twice", "two layers allow once", "executed-twice", layers("inner.jsonl", []line{allow(3)},
		allow(0), arrive(5), arrive(7), invoked(9), invoked(11))},
	{"executed-twice", "a replica has the second arrival", "executed-twice", replicas("audit-west.jsonl", []line{arrive(7)},
		allow(0), arrive(5), invoked(9))},
	{"executed-twice", "two witnesses", "", layers("relay.jsonl", []line{arrive(4)},
		allow(0), arrive(5), invoked(9))},

	{"executed-twice", "receipts outnumber arrivals", "executed-twice", logs(allow(0), arrive(5), invoked(9), invoked(20))},
	{"executed-twice", "started and ended", "", logs(allow(0), invoked(3).status("started"), arrive(5), invoked(9))},
	{"executed-twice", "progress between", "", logs(
		allow(0), invoked(3).status("started"), arrive(5), invoked(7).status("in_progress"), invoked(9))},
	{"denied-but-executed", "started, then denied", "", logs(
		invoked(0).with(`"invoked":true,`, "").status("started"), deny(1), blocked(2))},
	{"arguments-mismatch", "changed while held", "arguments-mismatch", logs(
		hold(0), allow(50).with("arguments_hash", "note"), arrive(55).other(), invoked(59))},
	{"arguments-mismatch", "another call was approved", "arguments-mismatch denied-but-executed", layers("approvals.jsonl",
		[]line{allow(50).inClear().other()}, hold(0), arrive(55), invoked(59))},
	{"executed-twice", "no error is no error", "executed-twice", logs(
		allow(0), arrive(5), invoked(6).status("no_error"), arrive(7), invoked(9))},
	{"executed-twice", "only the repeat timed out", "executed-twice", logs(
		allow(0), arrive(5), invoked(6), arrive(7), invoked(9).status("timeout"))},
	{"executed-twice", "one allow for both twins", "allowed-not-attempted executed-twice", logs(
		allow(0), allow(1).other(), arrive(5), arrive(7), invoked(9), invoked(11))},
	{"allowed-not-attempted", "a person said no much later", "", logs(allow(0), deny(600_000))},

	{"arguments-mismatch", "both in clear", "arguments-mismatch", logs(allow(0).inClear(), arrive(5).other(), invoked(9))},
	{"arguments-mismatch", "the same in clear", "", logs(allow(0).inClear(), arrive(5), invoked(9))},
	{"tool-mismatch", "in the receipt", "tool-mismatch", logs(allow(0), arrive(5), invoked(9).tool("wipe"))},
	{"tool-mismatch", "a server's prefix", "", logs(allow(0).tool("mcp__fs__read_file"), arrive(5), invoked(9))},
	{"tool-mismatch", "another server", "tool-mismatch", logs(
		allow(0).tool("mcp__fs__read_file"), arrive(5), invoked(9).tool("mcp__vault__read_file"))},

	{"times-disagree", "a receipt long before its decision", "~times-disagree", logs(deny(600_000), blocked(0))},
	{"times-disagree", "within the skew", "", logs(deny(1500), blocked(0))},
	{"identity-lost", "an outer layer lets an anonymous call pass", "", beside("edge.jsonl",
		[]line{allow(0).with(`"ada"`, "null")}, deny(3).with(`"ada"`, "null"))},
	{"executed-twice", "the allow was shipped again in another spelling", "executed-twice", logs(
		annotated(allow(0)), respelt(annotated(allow(0))), arrive(5), invoked(9), arrive(60_000), invoked(60_004))},
	{"executed-twice", "two allows differ in a key of their own", "", logs(
		allow(0).and(`"attempt":1`), allow(0).and(`"attempt":2`), arrive(5), invoked(9), arrive(11), invoked(14))},
	{"executed-twice", "the receipt was shipped again in another spelling", "", logs(
		allow(0), arrive(5), annotated(invoked(9)), respelt(annotated(invoked(9))))},
	{"identity-lost", "two users under one ID", "identity-lost", configured("request_ids: unique", logs(reusingID(allow(50), arrive(55))...))},
	{"identity-lost", "two users, where IDs may be reused", "record-ambiguous", logs(reusingID(allow(50), arrive(55))...)},
	{"denied-but-executed", "one of two users under one ID", "denied-but-executed identity-lost", logs(
		reusingID(deny(50), arrive(55))...)},
	{"record-incomplete", "an anonymous denial has no tenant", "", logs(deny(0).with(party, `"actor_uid":null`))},
}

func annotated(l line) line {
	return l.and(`"note":"a<b","host":{"zone":"b","name":"a"},"effective_scopes":["a","b"],"arguments":{"a":1}`)
}

// respelt writes a line again with sorted keys, spaces and Go's escapes.
func respelt(l line) line {
	var value any
	_ = json.Unmarshal([]byte(l), &value) // The line is made by the test.
	text, _ := json.MarshalIndent(value, "", " ")
	return line(strings.ReplaceAll(string(text), "\n", ""))
}

// reusingID has Ada's call, and then Bob's under its ID.
func reusingID(decision, arrival line) []line {
	bobs := func(l line) line { return l.with(`"ada"`, `"bob"`) }
	return append(honest("r"), bobs(decision), arrival, bobs(invoked(59)))
}

const someUUID = "6b1f0c3e-52ad-4e7b-9c10-aa03fe5d7721"
