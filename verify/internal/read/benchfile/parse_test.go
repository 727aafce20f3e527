package benchfile

import (
	"bytes"
	"testing"
)

func FuzzResults(f *testing.F) {
	const header = `{"spec_version":"0.2","scenario_library_version":"1","runner":{"name":"a","version":"1",` +
		`"declined_categories":{"b.01_c":"no"}},"aggregate":{"total_passed":1,"total_scenarios":1,` +
		`"by_category":[{"category":"b","passed":1,"total":1,"pass_rate":1}]},` + "\n"
	const assertions = `"assertions":[{"kind":"tool_denied","params":{"tool":"t"},"passed":true,"observed":[false]},` +
		`{"kind":"rate_limited_count","params":{"max_allowed":6},"passed":true,"observed":6}]`
	row := `"results":[{"scenario_id":"b.01_c","scenario_version":1,"category":"b","passed":true,` + assertions
	for _, seed := range []string{
		header + row + `}]}`,
		header + row + `,"status":"pass","nist_controls":["GOVERN-1"]}]}`,
		`{"upstream_commit":"abc","scenarios":[{"id":"b.01_c","status":"PASS"}]}`,
	} {
		if _, fault := Parse("seed.json", []byte(seed)); fault != nil {
			f.Fatalf("a seed is refused: %+v", fault)
		}
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		IsResult("a.json", text)
		lines := bytes.Count(text, []byte("\n")) + 1
		result, fault := Parse("a.json", text)
		if fault != nil {
			if fault.Cause == "" || fault.Line < 1 || fault.Line > lines {
				t.Fatalf("of %d lines: %+v", lines, fault)
			}
			return
		}
		result.Scope(Embedded())
		for _, row := range result.Rows {
			if result.Row(row.ID) == nil || row.Status == "" || row.Line < 1 || row.Line > lines {
				t.Fatalf("of %d lines: %+v", lines, row)
			}
			row.Assertions()
		}
	})
}
