package verify_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/govverify/govverify/verify"
)

func TestOnlyAStoresIDShowsThatAnArrivalIsACopy(t *testing.T) {
	const once, inDoubt = "PASS 1 1 0", "INCOMPLETE 1 1 0 record-ambiguous:7c1e90ab-00"
	allowed, _, _ := strings.Cut(dozenDecisions, "\n")
	arrived, _, _ := strings.Cut(dozenArrivals, "\n")
	check := func(what, decisions, arrivals, want string) {
		t.Helper()
		dir := writeFiles(t, map[string]string{"decisions.jsonl": decisions, "tool.jsonl": arrivals})
		got := outline(auditFolder(t, dir, verify.Options{}))
		if got != want {
			t.Errorf("%s gives %s, and not %s", what, got, want)
		}
	}
	for _, wrapper := range []string{
		`{"insertId":%q,"jsonPayload":%s}`,
		`{"events":[{"eventId":%q,"message":%q}]}`,
		`{"results":[[{"field":"@ptr","value":%q},{"field":"@message","value":%q}]]}`,
		`{"_id":%q,"_source":%s}`,
		`{"__CURSOR":%q,"MESSAGE":%q}`,
	} {
		stored := func(id, entry string) string { return fmt.Sprintf(wrapper, id, entry) + "\n" }
		check(wrapper+" exported twice", allowed, stored("a", arrived)+stored("a", arrived), once)
		repeated := stored("a", arrived) + stored("b", arrived)
		check(wrapper+" repeated", allowed, repeated, inDoubt)
		reshipped := stored("c", allowed) + stored("d", allowed)
		check(wrapper+" with an allow shipped again", reshipped, arrived, once)
		check(wrapper+" repeated, with an allow shipped again", reshipped, repeated, inDoubt)
	}
	check("a batch under one ID", allowed, fmt.Sprintf(`{"_id":"a","events":[%s,%[1]s]}`, arrived), inDoubt)
	ofOneKind := fmt.Sprintf(`{"eventId":1001,"message":%q}`+"\n", arrived)
	check("the number of a kind of event", allowed, ofOneKind+ofOneKind, inDoubt)
}
