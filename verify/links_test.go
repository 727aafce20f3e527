package verify_test

import (
	"fmt"
	"testing"

	"github.com/govverify/govverify/verify/finding"
)

func noID(l line) line { return l.with(`"request_id":"r",`, "") }

func noArguments(l line) line { return l.with(`,"arguments":{"a":1}`, "") }

// apart has decisions and arrivals in two files, and no receipts.
func apart(decided []line, arrived ...line) func(*lab) {
	return only(map[string][]line{"gate.jsonl": decided, "tool.jsonl": arrived})
}

const (
	noReceipts = " ~log-missing"
	viaKey     = "sources: [{files: '*', ids: [via]}]"
)

func (l line) via(id string) line { return l.and(`"via":"` + id + `"`) }

var (
	twoCalls = []line{allow(0).id("one"), deny(20_000).other().id("two")}
	twins    = []line{allow(0).id("one"), deny(1000).other().id("two")}
)

// said is a line of a backend's own log, which the user names as the tool's.
func said(ms int, message, members string) line {
	return noID(noArguments(arrive(ms))).with("received_at", "time").and(fmt.Sprintf(`"msg":%q%s`, message, members))
}

func backend(lines ...line) func(*lab) {
	return configured("sources: [{files: tool.jsonl, role: fixture}]", apart(twoCalls, lines...))
}

// besideDLP has a gateway's allowed call, and a second log of decisions, which may have a name.
func besideDLP(name string, decided line) func(*lab) {
	files := only(map[string][]line{"dlp.jsonl": {decided}, "gate.jsonl": {allow(0)}, "tool.jsonl": {arrive(5)}})
	if name == "" {
		return files
	}
	return configured("sources: [{files: gate.jsonl, name: gate}, {files: dlp.jsonl, name: "+name+"}]", files)
}

const nilUUID = "00000000-0000-0000-0000-000000000000"

var equalAllows = apart([]line{noID(allow(0)), noID(allow(0))}, noID(arrive(5)), noID(arrive(7)))

func fromLoki(l line) line {
	return line(fmt.Sprintf(`{"status":"success","data":{"resultType":"streams","result":[{"stream":{},"values":[["1",%q]]}]}}`, l))
}

func fromOPA(ms int, path, result string) line {
	return noArguments(arrive(ms)).with(`"received_at"`, `"timestamp"`).with(`"request_id":"r","tool":"read_file"`,
		fmt.Sprintf(`"decision_id":"d%d","input":{"request_id":"r","tool":"read_file"},"path":%q,"result":%s`, ms, path, result))
}

var linkCases = []ruleCase{
	{"link-ambiguous", "two lines of a backend's for a call", "~log-missing",
		backend(said(5, "received", `,"user":"ada"`), said(9, "completed", `,"user":"ada"`))},
	{"denied-but-executed", "a backend's line whose ID is empty", "denied-but-executed" + noReceipts,
		backend(said(5, "received", `,"request_id":"one"`), said(20_005, "received", `,"request_id":""`))},
	{"denied-but-executed", "a backend's word of a tool, and of no call", "~log-missing",
		backend(said(5, "received", `,"request_id":"one"`), said(20_005, "registered", ""))},
	{"link-ambiguous", "a receipt with the ID, and an arrival with none", "", only(map[string][]line{
		"gate.jsonl": twoCalls, "proxy.jsonl": {invoked(9).id("one")}, "tool.jsonl": {noID(arrive(5))}})},
	{"link-ambiguous", "a log of denials has IDs of its own", "link-ambiguous" + noReceipts, besideDLP("", deny(1).id("own"))},
	{"link-ambiguous", "that log is a named layer", "link-ambiguous" + noReceipts, besideDLP("dlp", deny(1).id("own"))},
	{"link-ambiguous", "that log is a replica", "~log-missing", besideDLP("gate", deny(1).id("own"))},
	{"link-ambiguous", "that log denies other arguments", "~log-missing", besideDLP("", deny(1).other().id("own"))},
	{"link-ambiguous", "a dash for an ID", "link-ambiguous" + noReceipts,
		apart([]line{deny(0).id("-"), allow(1000).other().id("-")}, noArguments(arrive(1005)).id("-"))},
	{"link-ambiguous", "a nil UUID for an ID", "link-ambiguous" + noReceipts,
		apart([]line{deny(0).id(nilUUID), allow(1000).other().id(nilUUID)}, noArguments(arrive(1005)).id(nilUUID))},
	{"record-ambiguous", "equal allows with no ID", "record-ambiguous" + noReceipts, equalAllows},
	{"record-ambiguous", "those allows are two calls", "~log-missing", configured("sources: [{files: '*', equal_allows: calls}]", equalAllows)},
	{"executed-twice", "those allows are copies", "executed-twice" + noReceipts,
		configured("sources: [{files: '*', equal_allows: copies}]", equalAllows)},
	{"record-ambiguous", "allows differ only in a shipper's key", "record-ambiguous" + noReceipts,
		apart([]line{allow(0).and(`"ingested":1`), allow(0).and(`"ingested":2`)}, arrive(5), arrive(7))},
	{"cross-tenant", "denied in one tenant and allowed in another", "cross-tenant" + noReceipts,
		apart([]line{deny(0).with("acme", "other"), allow(3000)}, arrive(3005))},
	{"cross-tenant", "the arrival names the tenant that allowed", "~log-missing",
		apart([]line{deny(0).with("acme", "other"), allow(3000)}, arrive(3005).and(`"tenant":"acme"`))},
	{"record-unreadable", "the end of a torn line", "record-unreadable" + noReceipts,
		apart(twoCalls, arrive(5).id("one"), `id":"two","tool":"read_file"}`)},
	{"record-unreadable", "prose that ends in a brace", "~log-missing", apart(twoCalls, arrive(5).id("one"), `loaded "a", "b" from ${HOME}`)},
	{"file-unreadable", "an error in place of a page", "file-unreadable" + noReceipts,
		apart(twoCalls, fromLoki(arrive(5).id("one")), `{"status":"error","error":"timeout"}`)},
	{"file-unreadable", "a program's own error", "~log-missing", apart(twoCalls, arrive(5).id("one"), `{"status":"error","error":"timeout"}`)},
	{"record-unreadable", "Grafana's line limit", "record-unreadable" + noReceipts,
		apart(twoCalls, `Line limit: "1 reached, received logs cover 5% of your selected time range"`, arrive(5).id("one"))},
	{"record-unreadable", "within Grafana's line limit", "~log-missing", apart(twoCalls, `Line limit: "1000 (1 returned)"`, arrive(5).id("one"))},
	{"denied-but-executed", "another package of OPA allows", "denied-but-executed" + noReceipts,
		apart([]line{fromOPA(0, "dlp/allow", "false"), fromOPA(1, "rbac/allow", "true")}, arrive(5000))},
	{"denied-but-executed", "the same package allows", "~log-missing",
		apart([]line{fromOPA(0, "rbac/allow", "false"), fromOPA(1, "rbac", `{"allow":true,"deny":[]}`)}, arrive(5000))},
	{"denied-but-executed", "OPA gives a reason to deny", "denied-but-executed" + noReceipts,
		apart([]line{fromOPA(0, "rbac", `{"allow":true,"deny":"no mail"}`)}, arrive(5000))},
	{"record-unreadable", "OPA allows in spite of violations", "record-unreadable" + noReceipts,
		apart([]line{fromOPA(0, "rbac", `{"allow":true,"violations":["x"]}`)}, arrive(5000))},
	{"link-ambiguous", "one ID, and a denial between the allow and the arrival", "link-ambiguous" + noReceipts,
		apart([]line{allow(0), deny(9000).other()}, noArguments(arrive(20_000)))},
	{"link-ambiguous", "one ID, and a denial before the allow", "~log-missing",
		apart([]line{deny(0).other(), allow(9000)}, noArguments(arrive(20_000)))},
	{"tool-mismatch", "only a late decision names the tool", "tool-mismatch" + noReceipts,
		apart([]line{allow(0), deny(30_000).tool("wipe").and(`"source_id":"late"`)}, arrive(5).tool("wipe"))},
	{"arguments-mismatch", "only a late allow has the arguments", "arguments-mismatch" + noReceipts,
		configured("sources: [{files: '*', arguments_hash: known}]",
			apart([]line{allow(0), allow(30_000).other().and(`"source_id":"late"`)}, arrive(5).other()))},
	{"executed-twice", "a retry that may have been denied", "executed-twice",
		logs(allow(0), arrive(5), invoked(9).with("success", "error"), arrive(9000), deny(9005), invoked(9009))},
	{"receipt-contradicted", "one of two attempts is said not to have run", "receipt-contradicted",
		logs(allow(0), arrive(5), invoked(9).with("true", "false"), allow(9000), arrive(9005), invoked(9009))},
	{"receipt-missing", "the copy of another tool's receipt", "receipt-missing",
		logs(allow(0), arrive(5), invoked(9), invoked(9), allow(9000).tool("wipe"), arrive(9005).tool("wipe"))},
	{"link-ambiguous", "no ID at the tool", "~log-missing", apart(twoCalls, noID(arrive(5)))},
	{"link-ambiguous", "an ID of the tool's own", "~log-missing", apart(twoCalls, arrive(5).id("own"))},
	{"denied-but-executed", "inferred", "denied-but-executed" + noReceipts, apart(twoCalls, noID(arrive(5)), noID(arrive(20_005).other()))},
	{"link-ambiguous", "either call", "link-ambiguous" + noReceipts, apart(twins, noID(noArguments(arrive(1005))))},
	{"link-ambiguous", "the arguments tell", "~log-missing", apart(twins, noID(arrive(1005)))},
	{"link-ambiguous", "a late arrival", "link-ambiguous" + noReceipts, apart(twoCalls, noID(arrive(9000)))},
	{"link-ambiguous", "a wider window", "~log-missing", configured("link_window: 10s", apart(twoCalls, noID(arrive(9000))))},
	{"link-ambiguous", "IDs are required", "link-ambiguous" + noReceipts, configured("require_ids: true", apart(twoCalls, noID(arrive(5))))},
	{"link-ambiguous", "no tool", "link-ambiguous" + noReceipts, apart(twoCalls, arrive(5).id("own").with(`"tool":"read_file",`, ""))},
	{"link-ambiguous", "another layer denied the same", "link-ambiguous" + noReceipts, configured("sources: [{files: dlp.jsonl, name: dlp}]",
		only(map[string][]line{"dlp.jsonl": {noID(deny(0))}, "gate.jsonl": {allow(1)}, "tool.jsonl": {arrive(5)}}))},
	{"executed-without-decision", "an unknown ID in a log that shares IDs", "allowed-not-attempted executed-without-decision" + noReceipts,
		apart([]line{allow(0).id("one"), allow(9000).id("two")}, arrive(5).id("one"), arrive(9005).id("own"))},

	{"link-ambiguous", "chained", "~log-missing", configured(viaKey, apart(twins, noArguments(arrive(1005)).id("own").via("one")))},
	{"denied-but-executed", "chained in three hops", "allowed-not-attempted denied-but-executed", configured(viaKey, only(map[string][]line{
		"gate.jsonl": twins, "edge.jsonl": {invoked(1009).id("mid").via("two")}, "tool.jsonl": {noArguments(arrive(1005)).id("own").via("mid")}}))},
	{"denied-but-executed", "chained by a list of IDs", "allowed-not-attempted denied-but-executed", configured(viaKey, only(map[string][]line{
		"gate.jsonl": twins, "edge.jsonl": {invoked(1009).id("mid").and(`"via":["none","two"]`)}, "tool.jsonl": {noArguments(arrive(1005)).id("own").via("mid")}}))},
	{"executed-twice", "two requests on one decision", "executed-twice" + noReceipts, configured(viaKey,
		apart(twoCalls, arrive(5).id("own").via("one"), arrive(50).id("again").via("one")))},
	{"link-ambiguous", "a constant", "link-ambiguous" + noReceipts, configured(viaKey,
		apart([]line{allow(0).id("one"), allow(9000).id("two")}, arrive(5).id("one").via("x"), arrive(9005).id("two").via("x")))},
	{"link-ambiguous", "a key that is always empty", "link-ambiguous" + noReceipts, configured("sources: [{files: tool.jsonl, ids: [via]}]",
		apart(twoCalls, arrive(5).id("own").via("")))},
}

func TestLinksAreCountedUnderAnyMemoryLimit(t *testing.T) {
	var decided, arrived []line
	for i := range 3000 {
		id, at := fmt.Sprint("call-", i), 20*i
		decided = append(decided, allow(at).id(id).tool(fmt.Sprint("tool-", i%3)))
		ways := [...]line{arrive(at + 5).id(id), arrive(at + 5).id("own-" + id).via(id), noID(arrive(at + 5))}
		arrived = append(arrived, ways[i%3].tool(fmt.Sprint("tool-", i%3)))
	}
	for _, memory := range []int64{1, 0} {
		l := newLab(t)
		configured(viaKey, apart(decided, arrived...))(l)
		l.options.Memory = memory
		report := auditLogs(l)
		if want := (finding.Links{Exact: 1000, Chained: 1000, Inferred: 1000}); report.Links != want || report.Verdict != finding.Pass {
			t.Errorf("memory %d: %s with %+v: %s", memory, report.Verdict, report.Links, report.Summary)
		}
	}
}
