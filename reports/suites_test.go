package reports_test

import (
	"strings"
	"testing"

	"github.com/govverify/govverify/reports"
	"github.com/govverify/govverify/verify/finding"
)

func TestEveryFormatShowsASuiteAndKeepsItsTextText(t *testing.T) {
	const hostile = "<script>\x1b[31m"
	call := &finding.ScriptCall{User: hostile, Tool: hostile, Demand: "must deny", Count: 1, Allowed: 1, Arrived: 1}
	report := &finding.Report{
		Verdict: finding.Fail,
		Suites: []finding.Suite{{
			SuiteScore:      finding.SuiteScore{Name: "nightly" + hostile, Scenarios: 2, Proven: 1},
			ProvenScenarios: []string{hostile},
			Without:         []string{hostile},
			Steps:           []finding.StepCount{{Step: hostile, MustDeny: 1}},
		}},
		Defects: []finding.Defect{{ID: "d", Rules: []string{"r"}, Cards: []string{"c"}}},
		Cards: []finding.Card{{
			ID: "c", Defect: "d", Script: []finding.ScriptLine{{Script: hostile}, {Call: call, Problem: "it ran"}},
		}},
	}
	for _, format := range reports.Formats() {
		var out strings.Builder
		if err := reports.Write(&out, report, format, reports.Options{}); err != nil {
			t.Fatal(err)
		}
		text := out.String()
		if !strings.Contains(text, "nightly") || strings.Contains(text, "\x1b") {
			t.Errorf("%s lacks the suite, or has an escape code", format)
		}
		isDrawn := strings.Contains(text, `class="wrong"`) && strings.Contains(text, "must deny: allowed")
		if format == reports.HTML && (strings.Count(text, "<script>") != 1 || !isDrawn) {
			t.Error("the page has the evidence's script, or lacks the drawing")
		}
	}
}
