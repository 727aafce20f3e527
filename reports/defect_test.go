package reports_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/govverify/govverify/reports"
	"github.com/govverify/govverify/verify/finding"
)

// manyDefects is the report of one bypass, with its defect and its card repeated under other IDs.
func manyDefects(t *testing.T, n int) *finding.Report {
	report := bypasses(t, 1)
	defect, card := report.Defects[0], report.Cards[0]
	report.Defects, report.Cards = nil, nil
	for i := range n {
		defect.ID, card.ID = fmt.Sprintf("house-rule-%04d", i), fmt.Sprintf("card-%04d", i)
		defect.Cards, defect.Rules, card.Defect = []string{card.ID}, []string{defect.ID}, defect.ID
		report.Defects, report.Cards = append(report.Defects, defect), append(report.Cards, card)
	}
	return report
}

func TestEveryDefectIsListedBeforeAnyGetsDetail(t *testing.T) {
	if testing.Short() {
		t.Skip("its input is large")
	}
	for _, n := range []int{1, 7, 200, 600} {
		report := manyDefects(t, n)
		for _, format := range []reports.Format{reports.Table, reports.Markdown, reports.Jira, reports.HTML} {
			list, _, _ := strings.Cut(render(t, report, format), "Root cause")
			list, _, _ = strings.Cut(list, "Release gate")
			for _, defect := range report.Defects {
				if !strings.Contains(list, defect.ID) {
					t.Fatalf("of %d defects, %s does not begin with %s", n, format, defect.ID)
				}
			}
		}
	}
}

func TestCommentsFitAndSayWhatTheyLeaveOut(t *testing.T) {
	if testing.Short() {
		t.Skip("its input is large")
	}
	for format, limit := range map[reports.Format]int{reports.Markdown: 65_536, reports.Jira: 32_767} {
		text := render(t, manyDefects(t, 10), format)
		if strings.Count(text, "Root cause") != 10 || strings.Contains(text, "Left out") {
			t.Errorf("%s leaves out one of ten defects", format)
		}
		for _, n := range []int{100, 200, 600, 3000} {
			text = render(t, manyDefects(t, n), format)
			left := fmt.Sprintf("the detail of %d of the %d defects", n-strings.Count(text, "Root cause"), n)
			if len(text) > limit || len(text) < limit*3/4 || !strings.Contains(text, left) {
				t.Errorf("%s has %d bytes, and should say %q", format, len(text), left)
			}
		}
		left := fmt.Sprintf("comment: %d of the 3000 defects", 3000-strings.Count(strings.Split(text, "Root cause")[0], "house-rule-"))
		if !strings.Contains(text, "Root cause") && !strings.Contains(text, left) {
			t.Errorf("%s should say %q", format, left)
		}
	}
}

// tickets writes a report's tickets, and returns their texts by file name.
func tickets(t *testing.T, report *finding.Report) map[string]string {
	dir := filepath.Join(t.TempDir(), "tickets")
	must(t, reports.WriteTickets(dir, report))
	entries, err := os.ReadDir(dir)
	must(t, err)
	texts := map[string]string{}
	for _, entry := range entries {
		text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		must(t, err)
		texts[entry.Name()] = string(text)
	}
	return texts
}

func TestAThousandCardsOfOneCauseAreOneTicket(t *testing.T) {
	all := tickets(t, bypasses(t, 1000))
	text := all["denied-but-executed.md"]
	if len(all) != 1 || len(text) > 32_767 {
		t.Fatalf("there are %d tickets, and the bypass has %d bytes", len(all), len(text))
	}
	for _, want := range []string{
		"**Reach:** 1000 calls, 1000 users", "**System:**", "### Timeline", "and 949 more",
		"**Scenario:**", "**Status:**", "**Expected:**", "**Observed:**", "**Side effect:**",
		"**Root cause:**", "**Fix owner:**", "**Fix:**", "**Retest:**", "**Evidence:**",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("the ticket lacks %q", want)
		}
	}
}

func TestAReportWithoutDefectsShowsItsCards(t *testing.T) {
	report := bypasses(t, 4)
	report.Defects, report.Activity = nil, nil
	for _, format := range []reports.Format{reports.Table, reports.Markdown, reports.Jira, reports.HTML} {
		if !strings.Contains(render(t, report, format), report.Cards[3].ID) {
			t.Errorf("%s leaves out a card of a report from the first release", format)
		}
	}
}
