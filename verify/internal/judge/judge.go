// Package judge applies a catalogue of rules to calls and to the evidence, and
// collects what they find as findings, cards and defects.
//
// Its counts are exact and its lists are bounded, and neither depends on the
// order in which the calls come.
package judge

import (
	"fmt"

	"github.com/govverify/govverify/verify/internal/judge/rules"
	"github.com/govverify/govverify/verify/internal/model/evidence"
)

// Options are those of one audit.
type Options struct {
	// MaxFindings is how many are listed for each rule, or 0 for all.
	MaxFindings int
	// Lists, if set, says which findings are listed. Counts and cards ignore it.
	Lists func(*rules.Finding) bool
}

// A Judge gathers the findings of one pass over the calls.
type Judge struct {
	evidence  *evidence.Evidence
	catalogue rules.Catalogue
	ledger    *Ledger
	workers   []*Worker
}

// New returns a judge that has checked the evidence, and has seen no call.
func New(e *evidence.Evidence, catalogue rules.Catalogue, options Options) *Judge {
	waivers := newWaiverIndex(e.Settings.Config.Waivers, e.Settings.AsOf)
	j := &Judge{evidence: e, catalogue: catalogue, ledger: newLedger(catalogue, waivers, options)}
	for _, rule := range catalogue {
		if rule.CheckEvidence != nil {
			rule.CheckEvidence(e, j.reporter(rule))
		}
	}
	return j
}

// reporter takes the findings of a check of the whole.
func (j *Judge) reporter(rule *rules.Rule) func(rules.Finding) {
	return func(f rules.Finding) { j.ledger.markSites(j.ledger.add(rule, &f, nil)) }
}

// Finish checks the summary of all calls, and returns all that was found. No
// worker may be used afterwards.
func (j *Judge) Finish(summary *rules.Summary) *Ledger {
	for _, w := range j.workers {
		for _, k := range w.checks {
			total := &j.ledger.accounts[k.rule].Coverage
			total.Held += k.coverage.Held
			total.Unknown += k.coverage.Unknown
		}
	}
	for _, rule := range j.catalogue {
		if rule.CheckSummary != nil {
			rule.CheckSummary(summary, j.reporter(rule))
		}
	}
	j.checkWaivers()
	j.ledger.findGravest()
	return j.ledger
}

// checkWaivers comes last, when it is known which waivers were used.
func (j *Judge) checkWaivers() {
	settings := &j.evidence.Settings
	for _, w := range settings.Config.Waivers {
		if j.ledger.Waived[w] > 0 {
			continue
		}
		why := "fits no finding"
		if w.Expired(settings.AsOf) {
			why = "expired on " + w.Expires + ", and waives nothing"
		}
		j.ledger.add(j.catalogue.Find(rules.WaiverUnused), &rules.Finding{
			Detail:  fmt.Sprint(w.Rule, " ", w.Scenario, " ", w.Fingerprint, " ", w.Owner),
			Message: fmt.Sprintf("the waiver of %s at %s:%d %s", w.Owner, settings.Config.Name, w.Line, why),
		}, nil)
	}
}
