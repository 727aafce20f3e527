package reports

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/govverify/govverify/verify"
	"github.com/govverify/govverify/verify/finding"
)

func sarifRunOf(t *testing.T, findings []finding.Finding) sarifRun {
	t.Helper()
	text, err := sarifReport(&finding.Report{Findings: findings}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	var log sarifLog
	if err := json.Unmarshal([]byte(text), &log); err != nil {
		t.Fatal(err)
	}
	return log.Runs[0]
}

// GitHub's page "SARIF support for code scanning" requires these three texts, and limits the descriptions.
func TestAnAlertIsHeadedByItsFault(t *testing.T) {
	const longest = 1024
	described := sarifRunOf(t, nil).Tool.Driver.Rules
	builtIn, _ := verify.Rules(verify.Options{})
	for i, rule := range builtIn {
		heading, full := described[i].Short.Text, described[i].Full.Text
		if heading == "" || full == "" || described[i].Help.Text == "" || max(len(heading), len(full)) > longest {
			t.Errorf("GitHub would not take %+v", described[i])
		}
		if heading == rule.Summary || strings.HasPrefix(heading, "No ") || strings.HasPrefix(heading, "Every ") {
			t.Errorf("an alert of %s would be headed %q", rule.ID, heading)
		}
	}
}

func TestAWaivedFindingIsANoteAndGivesWay(t *testing.T) {
	open := finding.Finding{Rule: "denied-but-executed", Severity: finding.Critical, Message: "it ran"}
	waived := open
	waived.Waived, waived.Waiver = true, "platform"
	findings := append(slices.Repeat([]finding.Finding{waived}, maxSARIFResults), open)
	results := sarifRunOf(t, findings).Results
	first, second := results[0], results[1]
	if len(results) != maxSARIFResults || first.Level != "error" || len(first.Suppressions) != 0 {
		t.Errorf("of %d results, the first is %+v", len(results), first)
	}
	if second.Level != "note" || len(second.Suppressions) != 1 || !strings.HasPrefix(second.Message.Text, "Waived: ") {
		t.Errorf("a waived finding is %+v", second)
	}
}
