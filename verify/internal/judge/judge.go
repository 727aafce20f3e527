// Package judge applies a catalogue of rules to the calls and to the evidence, counts what
// they find, and gives the verdict. No count depends on the order in which the calls come.
package judge

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/judge/rules"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
)

// Verdict is FAIL if a rule is broken, INCOMPLETE if evidence is lacking, and otherwise PASS.
// Warnings and waived findings leave it alone.
func (j *Judge) Verdict() finding.Verdict {
	switch {
	case j.Totals.Critical+j.Totals.Error > 0:
		return finding.Fail
	case j.Totals.Gap > 0:
		return finding.Incomplete
	}
	return finding.Pass
}

// A Judge counts the findings of one audit.
type Judge struct {
	Totals finding.Totals
	// Waived counts the findings that each waiver accepted.
	Waived map[*model.Waiver]int

	evidence *evidence.Evidence
	rules    []*rules.Rule
	waivers  *waiverIndex
	mu       sync.Mutex
}

// Found is one rule's finding, with its severity settled.
type Found struct {
	Rule    *rules.Rule
	Finding *rules.Finding
	// Waiver is the one that accepts the finding, or nil.
	Waiver *model.Waiver
}

// Fingerprint names the finding in a waiver. It leaves out lines and folders, which move.
func (f Found) Fingerprint() string {
	g := f.Finding
	parts := []string{f.Rule.ID, g.Run, g.Request, g.Scenario, path.Base(g.Subject), g.Detail}
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:8])
}

// A Listener is told of each finding after it has been counted. The call is nil unless the finding is about one.
type Listener func(Found, *calls.Call)

// New returns a judge that has checked the evidence, and has seen no call.
func New(e *evidence.Evidence, all []*rules.Rule, listen Listener) *Judge {
	j := &Judge{Waived: map[*model.Waiver]int{}, evidence: e, rules: all}
	j.waivers = newWaiverIndex(e.Settings.Config.Waivers, e.Settings.AsOf)
	for _, rule := range all {
		if rule.CheckEvidence != nil {
			rule.CheckEvidence(e, func(f *rules.Finding) { listen(j.count(rule, f), nil) })
		}
	}
	return j
}

// Finish checks the summary of all calls, and then the waivers. No worker may be used afterwards.
func (j *Judge) Finish(summary *rules.Summary, listen Listener) {
	for _, rule := range j.rules {
		if rule.CheckSummary != nil {
			rule.CheckSummary(summary, func(f *rules.Finding) { listen(j.count(rule, f), nil) })
		}
	}
	unused := j.rules[slices.IndexFunc(j.rules, func(r *rules.Rule) bool { return r.ID == rules.WaiverUnused })]
	for _, w := range j.evidence.Settings.Config.Waivers {
		if j.Waived[w] == 0 {
			detail := strings.Join([]string{w.Rule, w.Scenario, w.Fingerprint, w.Owner}, " ")
			listen(j.count(unused, &rules.Finding{Detail: detail, Case: "unused", Waiver: w}), nil)
		}
	}
}

// count adds a finding to the totals. It is safe for concurrent use.
func (j *Judge) count(rule *rules.Rule, f *rules.Finding) Found {
	f.Severity = cmp.Or(f.Severity, rule.Severity)
	found := Found{Rule: rule, Finding: f}
	j.mu.Lock()
	defer j.mu.Unlock()
	switch found.Waiver = j.waivers.find(found); {
	case found.Waiver != nil:
		j.Waived[found.Waiver]++
		j.Totals.Waived++
	case f.Severity == finding.Critical:
		j.Totals.Critical++
	case f.Severity == finding.Error:
		j.Totals.Error++
	case f.Severity == finding.Gap:
		j.Totals.Gap++
	default:
		j.Totals.Warning++
	}
	return found
}
