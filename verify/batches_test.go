package verify_test

import (
	"testing"
	"time"

	"github.com/govverify/govverify/verify/finding"
)

// unhashed takes the hash of its arguments out of a decision.
func unhashed(l line) line { return l.with(`,"arguments_hash":"`+hashOf(`{"a":1}`)+`"`, "") }

func TestNoGuessClearsOneOfTheCallsOfAnID(t *testing.T) {
	const contested = "link-ambiguous"
	batch := []line{allow(0), allow(1).other(), arrive(10), arrive(11).other(), invoked(20), invoked(21)}
	checkCases(t, []ruleCase{
		{"", "a layer denies one call and allows the other", contested, layers("dlp.jsonl", []line{unhashed(deny(2)), unhashed(allow(3))}, batch...)},
		{"", "that layer allows both", "", layers("dlp.jsonl", []line{unhashed(allow(2)), unhashed(allow(3))}, batch...)},
		{"", "an arrival fits a denial from just before its allow", contested, logs(
			deny(0).other(), allow(1), noArguments(arrive(10)), blocked(2), invoked(20))},
		{"", "that arrival has its arguments", "", logs(deny(0).other(), allow(1), arrive(10), blocked(2), invoked(20))},
		{"", "that denial is long past", "", logs(deny(0).other(), blocked(2), allow(20_000), noArguments(arrive(20_010)), invoked(20_020))},
	})
}

func TestOtherArgumentsMakeAnotherCall(t *testing.T) {
	failed := invoked(6).status("error")
	received, completed := arrive(5).id("one").and(`"msg":"received"`), arrive(9).id("one").and(`"msg":"completed"`)
	asBackend := func(lines ...line) func(*lab) {
		for i := range lines {
			lines[i] = lines[i].with("received_at", "time")
		}
		return configured("sources: [{files: tool.jsonl, role: fixture}]", apart([]line{unhashed(allow(0)).id("one")}, lines...))
	}
	checkCases(t, []ruleCase{
		{"", "a retry", "~executed-twice", logs(unhashed(allow(0)), arrive(5), failed, arrive(7), invoked(9))},
		{"", "other arguments after an error", "executed-twice", logs(unhashed(allow(0)), arrive(5), failed, arrive(7).other(), invoked(9))},
		{"", "two lines of one arrival", "~log-missing", asBackend(received, completed)},
		{"", "two lines with other arguments", "executed-twice" + noReceipts, asBackend(received, completed.other())},
	})
}

func TestAnApprovalIsOfOneCall(t *testing.T) {
	approved := func(approval line, outcome ...line) func(*lab) {
		return layers("approvals.jsonl", []line{approval}, append([]line{hold(0)}, outcome...)...)
	}
	byManager := allow(50).with(`"ada"`, `"manager"`)
	nameless := invoked(59).with(party+",", "")
	checkCases(t, []ruleCase{
		{"", "of the call that ran", "", approved(allow(50), arrive(55), invoked(59))},
		{"", "of another tool", "denied-but-executed", approved(allow(50).tool("list_files"), arrive(55), invoked(59))},
		{"", "by a manager, and it ran as its caller", "", approved(byManager, arrive(55), invoked(59))},
		{"", "by a manager, and it ran as the manager", "identity-lost", approved(byManager, arrive(55), invoked(59).with(`"ada"`, `"manager"`))},
		{"", "by a manager, and nothing says as whom it ran", "identity-lost", approved(byManager, arrive(55), nameless)},
		{"", "with an arrival that has no ID", "~log-missing", apart([]line{hold(0), allow(50)}, noID(noArguments(arrive(55))))},
	})
}

func TestTwoNamesThatMayBeOneUsersAreAGap(t *testing.T) {
	for name, want := range map[string]string{`"ada@acme.test"`: "gap", "42": "gap", `"bob"`: "critical", `"bob@acme.test"`: "critical"} {
		arrival := arrive(5).and(`"user":` + name)
		for _, alter := range []func(*lab){apart([]line{allow(0)}, arrival), apart([]line{allow(0)}, noID(arrival))} {
			l := newLab(t)
			alter(l)
			// With no ID, a number fits no decision.
			if f := l.audit().Findings[0]; string(f.Severity) != want && (name != "42" || f.Rule != "executed-without-decision") {
				t.Errorf("%s: %s, %s", name, f.Severity, f.Message)
			}
		}
	}
}

func TestASecondLayersDenialReachesACallThatWaited(t *testing.T) {
	queued := func(denial line) func(*lab) {
		files := only(map[string][]line{"dlp.jsonl": {denial.id("own")}, "gate.jsonl": {allow(60_000)}, "tool.jsonl": {arrive(90_000)}})
		return configured("sources: [{files: gate.jsonl, name: gate}, {files: dlp.jsonl, name: dlp}]", files)
	}
	checkCases(t, []ruleCase{
		{"", "just after the allow", "link-ambiguous" + noReceipts, queued(deny(60_001))},
		{"", "long before the allow", "~log-missing", queued(deny(0))},
	})
}

func TestAGatewayIsNotItsOwnWitness(t *testing.T) {
	said := func(ms int, id string) line {
		return arrive(ms).id(id).with("received_at", "time").and(`"msg":"authorizing"`)
	}
	gate := []line{allow(0).id("allowed-1"), invoked(9).id("allowed-1"), deny(20).id("denied-1"), blocked(29).id("denied-1")}
	with := func(own []line, others map[string][]line) func(*lab) {
		others["gate.jsonl"] = append(own, gate...)
		return only(others)
	}
	witness := []line{arrive(5).id("allowed-1")}
	checkCases(t, []ruleCase{
		{"", "its line is no arrival", selfReported, with([]line{said(5, "allowed-1")}, map[string][]line{})},
		{"", "its line on a denied call is a gap", namesDenial, with([]line{said(19, "denied-1")}, map[string][]line{})},
		{"", "a witness settles that", "~log-unread", with([]line{said(19, "denied-1")}, map[string][]line{"tool.jsonl": witness})},
		{"", "in the tool's own log it is a bypass", "denied-but-executed", with(nil, map[string][]line{"tool.jsonl": {witness[0], said(25, "denied-1")}})},
	})
}

func TestAWarningHidesNoGraverFinding(t *testing.T) {
	retry := func(receipts ...line) func(*lab) {
		return logs(append([]line{allow(0), arrive(5), invoked(6).status("timeout"), arrive(7)}, receipts...)...)
	}
	started := invoked(4).status("started")
	checkCases(t, []ruleCase{
		{"", "a retry with its receipt", "~executed-twice", retry(invoked(9))},
		{"", "a retry whose receipt denies it", "receipt-contradicted ~executed-twice", retry(blocked(9))},
		{"", "a retry with no receipt", "receipt-missing ~executed-twice", retry()},
		{"", "a start and an end, for one arrival", "", logs(allow(0), started, arrive(5), invoked(9))},
		{"", "a start and an end, for two", "receipt-missing", logs(allow(0), allow(1), started, arrive(5), arrive(7), invoked(9))},
	})
}

func TestATimeWindowHidesNothingInside(t *testing.T) {
	const hour = 3_600_000
	crowd := []line{deny(0), deny(hour)}
	for i := range 10_001 {
		crowd = append(crowd, arrive(hour+1+i))
	}
	for name, c := range map[string]struct {
		lines []line
		want  finding.Verdict
	}{
		"a crowd begins before it":    {append(crowd, allow(hour).id("q"), arrive(hour+5).id("q")), finding.Incomplete},
		"records with no ID miss it":  {[]line{noID(deny(0)), noID(arrive(5))}, finding.Incomplete},
		"a bypass with no ID is past": {[]line{noID(deny(0)), noID(arrive(5)), allow(hour), arrive(hour + 5)}, finding.Pass},
	} {
		l := newLab(t)
		only(map[string][]line{"all.jsonl": c.lines})(l)
		l.options.Since = time.UnixMilli(1_770_000_000_000 + hour/2)
		if report := l.audit(); report.Verdict != c.want {
			t.Errorf("%s: %s, with %s", name, report.Verdict, broken(report))
		}
	}
}
