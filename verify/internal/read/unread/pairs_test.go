package unread

import (
	"slices"
	"testing"
)

func TestALineThatReadsAsADenialNamesItsRequest(t *testing.T) {
	for line, want := range map[string]bool{
		`{"ctx":{"ref":"call-0a71c4"},"action":"BLOCK"}`:               true,
		`{"ref":"call-0a71c4","verdict":"NOPE"}`:                       true,
		`{"log":"{\"ref\":\"call-0a71c4\",\"allowed\":false}"}`:        true,
		`12:00:01 ref=call-0a71c4 waf.blocked=true`:                    true,
		`{"ref":"call-0a71c4","blocked":false,"cached":false}`:         false,
		`{"ref":"call-0a71c4","verdict":"OK","default":"deny"}`:        false,
		`{"ref":"call-0a71c4","msg":"blocked on a lock for a second"}`: false,
		`{"ref":"call-0a71c4","verdict":null}`:                         false,
	} {
		isDenial := func(m mention) bool { return m.denies && string(m.id) == "call-0a71c4" }
		if got := slices.ContainsFunc(finderOf().find([]byte(line)), isDenial); got != want {
			t.Errorf("%s: got %v", line, got)
		}
	}
}
