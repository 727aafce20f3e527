package parse

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestThePlansFindTheRivalsThatThePlainPathFinds(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	all, planned := 0, 0
	for _, sample := range slices.Repeat([]string{
		`{"request_id":"call-1","req_id":"call-2","decision":"deny","tool":"t","tool_name":"t","actor":"ada","user":"ada"}`,
		`{"request_id":"call-1","decision":"allow","outcome":"x","tenant":"a","execution":{"tenant_id":"a","subject":{"uid":"u"}},"user":"u"}`,
		`{"request_id":"call-1","tool_call_id":"call-2","invoked":false,"status":"blocked","outcome":"success"}`,
	}, 30) {
		text := strings.Join(variants(random, sample), "\n")
		got, byPlan := readInFull(text, new(File), false, false)
		want, _ := readInFull(text, new(File), false, true)
		if !slices.Equal(got, want) {
			t.Fatalf("the plans and the plain path differ on\n%s", text)
		}
		all, planned = all+strings.Count(text, "\n"), planned+byPlan
	}
	if planned < all/2 {
		t.Errorf("plans read only %d of %d records", planned, all)
	}
}
