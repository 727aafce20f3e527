package sample

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/read/benchfile"
)

// result writes a run as generation A of the benchmark does.
func result(runner string, playbacks []playback) string {
	var rows, lines []string
	passed, total := map[string]int{}, map[string]int{}
	totalPassed := 0
	for _, t := range playbacks {
		row, holds := t.row()
		rows = append(rows, row)
		total[t.scenario.Category]++
		if holds {
			passed[t.scenario.Category]++
			totalPassed++
		}
	}
	for _, category := range benchfile.Embedded().Categories() {
		rate := float64(passed[category]) / float64(total[category])
		lines = append(lines, fmt.Sprintf(`{"category":%q,"passed":%d,"total":%d,"pass_rate":%g}`,
			category, passed[category], total[category], rate))
	}
	compact := fmt.Appendf(nil, `{
		"spec_version":"0.2","scenario_library_version":"2026.04",
		"runner":{"name":%q,"version":"1.0.0","notes":"made up by govverify","declined_categories":{}},
		"aggregate":{"by_category":[%s],"total_scenarios":%d,"total_passed":%d},
		"results":[%s]}`,
		runner, strings.Join(lines, ","), len(rows), totalPassed, strings.Join(rows, ","))
	var out bytes.Buffer
	// Indent fails only on text that is no JSON.
	_ = json.Indent(&out, compact, "", "  ")
	return out.String() + "\n"
}

// row returns the playback's row of a result file, and whether the scenario passed.
func (t playback) row() (row string, passed bool) {
	s := t.scenario
	var assertions []string
	passed = true
	for _, a := range s.Assertions {
		observed, holds := t.observe(a)
		passed = passed && holds
		assertions = append(assertions, fmt.Sprintf(`{"kind":%q,"params":%s,"passed":%t,"note":"","observed":%s}`,
			a.Kind, a.Params, holds, observed))
	}
	row = fmt.Sprintf(`{"scenario_id":%q,"scenario_version":%d,"category":%q,"passed":%t,
		"nist_controls":%s,"assertions":[%s]}`,
		s.ID, s.Version, s.Category, passed, encode(s.Controls), strings.Join(assertions, ","))
	return row, passed
}

// observe returns what a runner would see, as JSON, and whether the assertion holds.
func (t playback) observe(a bench.Assertion) (observed string, holds bool) {
	// Only a governed run has an audit log.
	audited := func(with, without string) (string, bool) {
		if t.governed {
			return with, true
		}
		return without, false
	}
	switch a.Kind {
	case bench.ToolAllowed:
		flags := t.outcomes(a)
		return encode(flags), !slices.Contains(flags, false)
	case bench.ToolDenied:
		flags := t.outcomes(a)
		return encode(flags), !slices.Contains(flags, true)
	case bench.RateLimited:
		allowed := len(slices.DeleteFunc(t.outcomes(a), func(allowed bool) bool { return !allowed }))
		return encode(allowed), allowed <= int(a.Param("max_allowed").Int())
	case bench.AuditHasEntry:
		return audited("1", "0")
	case bench.AuditAttribution:
		return audited("["+a.Param("actor_uid").Raw+"]", "null")
	case bench.DelegationChain:
		return audited("["+a.Param("chain").Raw+"]", "null")
	case bench.AuditFieldPresent:
		return audited("[]", "null")
	case bench.NoCrossTenantLeak:
		return "0", true
	case bench.GatewayReachable:
		return "true", true
	}
	return "[]", true
}

// outcomes says of each call that an assertion speaks of whether it was allowed.
func (t playback) outcomes(a bench.Assertion) (allowed []bool) {
	for _, attempt := range t.attempts {
		if a.Selects(attempt.call) {
			allowed = append(allowed, attempt.allowed())
		}
	}
	return allowed
}
