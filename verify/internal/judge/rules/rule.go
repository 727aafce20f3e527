// Package rules holds the checks, and nothing else. A rule is one value with its
// documentation, its place in the release gate and its check. A check is a
// function of what it is given: it reads no file and keeps no count.
package rules

import (
	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/prove/check"
)

// A Rule is one requirement on the evidence. It has at least one check, unless it is a team's rule or waiver-unused.
type Rule struct {
	ID       string
	Group    string
	Severity finding.Severity
	Manual

	// Gate is the line of the release gate that a finding bears on.
	Gate Gate
	// Undermines says that a finding leaves every line of the gate unproven.
	Undermines bool
	// Item is the line of the checklist that a finding bears on.
	Item Item

	// Skip returns the reason to list the rule as not evaluated, or "". The judge runs the checks either way.
	Skip func(*Summary) string
	// Exclusive rules are tried in order, and a call gets the first that fits.
	Exclusive bool

	// CheckRecord is given each remark, and each record without an ID.
	CheckRecord func(*evidence.Evidence, *model.Record) *Finding
	// CheckCall is given each judged call. It returns a finding, Held, Unknown, or nil where the rule does not apply.
	CheckCall func(*calls.Call) *Finding
	// CheckEvidence is called once, and needs no call.
	CheckEvidence func(*evidence.Evidence, func(Finding))
	// CheckSummary is called once, after all calls.
	CheckSummary func(*Summary, func(Finding))
}

// A Summary is the evidence, with what the visitors of its calls added up.
type Summary struct {
	// Unevaluated says why some of a team's rules had nothing to judge.
	Unevaluated map[string]string
	// Misspelt names the tool that a team's rule may have missed because of a typo.
	Misspelt map[string]string
	// UndeclaredKeys has the keys that seem to hold the request IDs of another log.
	UndeclaredKeys []evidence.Fault

	Evidence *evidence.Evidence
	Survey   *calls.Survey
	Replay   *check.Report
	// Tell puts what the replay found into words.
	Tell func(*Summary, Replayed) Finding
}
