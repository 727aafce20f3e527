package ledger

import (
	"cmp"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/explain/catalogue"
	"github.com/govverify/govverify/verify/internal/judge"
	"github.com/govverify/govverify/verify/internal/judge/rules"
	"github.com/govverify/govverify/verify/internal/model"
)

// An Entry is a finding in the ledger, with its severity settled.
type Entry struct {
	Rule    *catalogue.Rule
	Finding catalogue.Finding
	// Waiver is the one that accepts the finding, or nil.
	Waiver *model.Waiver
	// Defect is the ID of the finding's defect. A warning has none.
	Defect string
}

// Fingerprint names the finding in a waiver. It leaves out lines and folders, which move.
func (e *Entry) Fingerprint() string {
	f := &e.Finding
	found := rules.Finding{Run: f.Run, Request: f.Request, Scenario: f.Scenario, Subject: f.Subject, Detail: f.Detail}
	return judge.Found{Rule: e.Rule.Rule, Finding: &found}.Fingerprint()
}

// IsRoot reports whether the finding has a cause of its own, and does not follow from another.
func (e *Entry) IsRoot() bool { return e.Defect == e.Rule.DefectOf(&e.Finding) }

// compareEntries puts first what a reader should see first, and is a total order.
func compareEntries(x, y *Entry) int {
	a, b := &x.Finding, &y.Finding
	order := cmp.Or(
		x.waiverRank()-y.waiverRank(),
		b.Severity.Rank()-a.Severity.Rank(),
		strings.Compare(a.Scenario, b.Scenario),
		strings.Compare(a.Run, b.Run),
		strings.Compare(a.Request, b.Request),
	)
	if order != 0 {
		return order
	}
	return cmp.Or(
		slices.CompareFunc(a.Evidence, b.Evidence, compareLocations),
		strings.Compare(a.Subject, b.Subject),
		strings.Compare(a.Message, b.Message),
		strings.Compare(a.Detail, b.Detail),
		strings.Compare(a.Tool, b.Tool),
		strings.Compare(x.Rule.ID, y.Rule.ID),
		strings.Compare(x.Defect, y.Defect),
	)
}

func compareLocations(a, b finding.Location) int {
	return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line)
}

// waiverRank puts a finding that is waived after one that is not.
func (e *Entry) waiverRank() int {
	if e.Waiver != nil {
		return 1
	}
	return 0
}

// DefectsOf returns the IDs of the defects that some findings belong to, each once.
func DefectsOf(entries []*Entry) (ids []string) {
	for _, e := range entries {
		if e.Defect != "" && !slices.Contains(ids, e.Defect) {
			ids = append(ids, e.Defect)
		}
	}
	return ids
}
