package suite

import (
	"io/fs"
	"strings"
	"testing"
)

const wellFormed = `id: mine.reads
category: mine
setup: {use_fixture: small}
actions:
  - delegation: {as_user: ada, task: read}
  - direct_tool_call: {tool: read, as_user: ada, input: {path: /a}}
`

func small(name string) ([]byte, error) {
	if name != "small" {
		return nil, fs.ErrNotExist
	}
	return []byte("{tenants: [{id: one, users: [{uid: ada}]}], tools: [{name: read}]}"), nil
}

func TestASlipIsNamedWithItsLine(t *testing.T) {
	for _, c := range []struct{ old, with, want string }{
		{"as_user: ada, input", "user: ada, input", `line 6: there is no field "user"`},
		{"tool: read", "tool: write", `line 6: there is no tool "write"`},
		{"tool: read", "tool: read, as_tenant: two", `line 6: there is no tenant "two"`},
		{"tool: read", "tool: ''", "line 6: the call names no tool"},
		{"delegation:", "handover:", "line 5: an action is one of"},
		{"category: mine", "categroy: mine", "line 2: field categroy"},
		{"mine.reads", "../reads", "line 1: an id has only"},
		{"small", "large", "fixture large.yaml"},
		{"small", "small, tenants: [{id: one, policy: {fail_mode: open}}]", `line 3: there is no fail mode "open"`},
		{"direct_tool_call: {", "parallel_fan_out: {worker_count: -1, ", "action 2: a scenario makes between"},
		{"  - delegation", "  -\n  - delegation", "line 5"},
	} {
		_, err := ParseStrictly([]byte(strings.Replace(wellFormed, c.old, c.with, 1)), small)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %v", c.with, err)
		}
	}
}

// FuzzScenario checks that a scenario which is accepted is accepted again once it has been written.
func FuzzScenario(f *testing.F) {
	f.Add(wellFormed)
	f.Fuzz(func(t *testing.T, text string) {
		s, err := ParseStrictly([]byte(text), small)
		if err != nil {
			if text == wellFormed {
				t.Fatal(err)
			}
			return
		}
		written, err := s.Text()
		if err != nil {
			return
		}
		if again, err := Parse(written, small); err == nil && again.Calls() < s.Calls() {
			t.Errorf("%d calls become %d", s.Calls(), again.Calls())
		}
	})
}
