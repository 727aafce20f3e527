// Package judge applies a catalogue of rules to the calls and to the evidence, counts what
// they find, and gives the verdict. No count depends on the order in which the calls come.
package judge

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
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

	evidence  *evidence.Evidence
	catalogue rules.Catalogue
	waivers   *waiverIndex
	listen    Listener
	workers   []*Worker
	mu        sync.Mutex
	accounts  map[*rules.Rule]*Account
}

// Found is one rule's finding, with its severity settled.
type Found struct {
	Rule    *rules.Rule
	Finding *rules.Finding
	// Waiver is the one that accepts the finding, or nil.
	Waiver *model.Waiver
	// Defect is what the listener has named as the finding's cause.
	Defect string
}

// Severity returns the finding's severity.
func (f Found) Severity() finding.Severity { return f.Finding.Severity }

// Fingerprint names the finding in a waiver. It leaves out lines and folders, which move.
func (f Found) Fingerprint() string {
	g := f.Finding
	parts := []string{f.Rule.ID, g.Run, g.Request, g.Scenario, path.Base(g.Subject), g.Detail}
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:8])
}

// A Listener is told of each finding after it has been counted, and returns the ID of its defect.
// The call is nil unless the finding is about one, and earlier has the findings on that call so far.
type Listener func(found Found, c *calls.Call, earlier []Found) (defect string)

// New returns a judge that has checked the evidence, and has seen no call.
func New(e *evidence.Evidence, catalogue rules.Catalogue, listen Listener) *Judge {
	j := &Judge{
		Waived: map[*model.Waiver]int{}, evidence: e, catalogue: catalogue, listen: listen,
		waivers: newWaiverIndex(e.Settings.Config.Waivers, e.Settings.AsOf), accounts: map[*rules.Rule]*Account{},
	}
	for _, rule := range catalogue {
		j.accounts[rule] = new(Account)
		if rule.CheckEvidence != nil {
			rule.CheckEvidence(e, func(f rules.Finding) { j.add(rule, &f, nil, nil) })
		}
	}
	return j
}

// Finish checks the summary of all calls, and then the waivers. No worker may be used afterwards.
func (j *Judge) Finish(summary *rules.Summary) {
	for _, w := range j.workers {
		for _, k := range w.checks {
			j.accounts[k.rule].Held += k.held
			j.accounts[k.rule].Unknown += k.unknown
		}
	}
	for _, rule := range j.catalogue {
		if rule.CheckSummary != nil {
			rule.CheckSummary(summary, func(f rules.Finding) { j.add(rule, &f, nil, nil) })
		}
	}
	settings := &j.evidence.Settings
	for _, w := range settings.Config.Waivers {
		why := "fits no finding"
		if w.Expired(settings.AsOf) {
			why = "expired on " + w.Expires + ", and waives nothing"
		}
		if j.Waived[w] == 0 {
			j.add(j.catalogue.Find(rules.WaiverUnused), &rules.Finding{
				Detail:  fmt.Sprint(w.Rule, " ", w.Scenario, " ", w.Fingerprint, " ", w.Owner),
				Message: fmt.Sprintf("the waiver of %s at %s:%d %s", w.Owner, settings.Config.Name, w.Line, why),
			}, nil, nil)
		}
	}
}

// add counts a finding, and tells the listener. It is safe for concurrent use.
func (j *Judge) add(rule *rules.Rule, f *rules.Finding, c *calls.Call, earlier []Found) Found {
	f.Severity = cmp.Or(f.Severity, rule.Severity)
	found := Found{Rule: rule, Finding: f}
	j.mu.Lock()
	found.Waiver = j.waivers.find(found)
	j.accounts[rule].add(found)
	switch {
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
	j.mu.Unlock()
	found.Defect = j.listen(found, c, earlier)
	return found
}

// An Account is what one rule found.
type Account struct {
	Count int
	// Held and Unknown count the calls on which the rule held, and those that said too little.
	Held, Unknown int
	// Worst is the gravest severity among its findings, waived or not.
	Worst       finding.Severity
	Unexplained bool
	// Gates holds the status that the rule's findings give each line of the release gate.
	Gates [rules.FullRecords + 1]finding.Status
}

// Account returns what one rule found.
func (j *Judge) Account(rule *rules.Rule) *Account { return j.accounts[rule] }

// add counts a finding even if it is waived, since a waiver accepts a risk and does not remove it.
func (a *Account) add(found Found) {
	f := found.Finding
	a.Count++
	a.Unexplained = a.Unexplained || f.Unexplained
	if f.Severity.Rank() > a.Worst.Rank() {
		a.Worst = f.Severity
	}
	own := cmp.Or(f.Gate, found.Rule.Gate)
	switch {
	case f.Severity == finding.Warning && (!f.Doubt || f.OverDenial):
		return
	case !f.Doubt && (f.Severity != finding.Gap || own == rules.FullRecords):
		a.Gates[own] = finding.Broken
	}
	for line := range a.Gates {
		if line == int(own) || f.Undermines || found.Rule.Undermines {
			a.Gates[line] = cmp.Or(a.Gates[line], finding.Unproven)
		}
	}
}
