package rules

import (
	"fmt"
	"slices"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/model/phrase"
	"github.com/govverify/govverify/verify/internal/read/hashchain"
)

// chainRules ask whether a witness's log is as it was written.
var chainRules = []*Rule{
	{
		ID: "log-chain-broken", Severity: finding.Critical, Undermines: true, Item: Reconciled,
		Skip: needsChain,
		CheckEvidence: func(e *evidence.Evidence, report func(Finding)) {
			auditChains(e, true, report)
		},
	},
	{
		ID: "log-unclosed", Severity: finding.Gap, Undermines: true, Item: Reconciled,
		Skip: needsChain,
		CheckEvidence: func(e *evidence.Evidence, report func(Finding)) {
			auditChains(e, false, report)
		},
	},
}

func needsChain(s *Summary) string {
	return unless(len(s.Evidence.Witnesses.Declaring) > 0, "no log is that of govverify witness")
}

// auditChains reports each file once, for the faults that break its chain or for the others.
func auditChains(e *evidence.Evidence, breaks bool, report func(Finding)) {
	isOther := func(fault hashchain.Fault) bool { return fault.Breaks() != breaks }
	for _, f := range e.Files {
		faults := slices.DeleteFunc(slices.Clone(f.ChainFaults), isOther)
		if len(faults) == 0 {
			continue
		}
		found := Finding{
			Subject:    f.Name,
			Message:    fmt.Sprintf("%s %s", f.Name, describeFault(faults[0])),
			Observed:   "the log " + describeFault(faults[0]),
			SideEffect: "unknown",
		}
		if faults[0].Kind == hashchain.Lost {
			found.Cause = lostCalls
		}
		for _, fault := range faults {
			found.Evidence = append(found.Evidence, finding.Location{File: f.Name, Line: fault.Line})
		}
		found.Evidence = slices.Compact(found.Evidence)
		report(found)
	}
}

var lostCalls = Cause{
	ID:         "witness-could-not-write",
	Hypothesis: "the disk of the witness's log was full",
	Fix:        "make room for the log, and record it again",
}

// describeFault returns a clause whose subject is the log.
func describeFault(f hashchain.Fault) string {
	switch f.Kind {
	case hashchain.Unlinked:
		return fmt.Sprintf("breaks before line %d: a line there was changed, added or taken out", f.Line)
	case hashchain.Headless:
		return fmt.Sprintf("goes on at line %d from a line that is in no file, or was changed", f.Line)
	case hashchain.Moved:
		return fmt.Sprintf("is out of order: line %d belongs after line %d", f.Line, f.Other)
	case hashchain.Changed:
		return fmt.Sprintf("has a closing record at line %d that was changed", f.Line)
	case hashchain.Intruded:
		return fmt.Sprintf("has an arrival before line %d that the witness did not write", f.Line)
	case hashchain.Restarted:
		return fmt.Sprintf("opens again at line %d, and was not closed before", f.Line)
	case hashchain.Lost:
		return fmt.Sprintf("says at line %d that %s could not be recorded", f.Line, phrase.Plural(f.Other, "call"))
	case hashchain.Scattered:
		return fmt.Sprintf("lies in over %d pieces by line %d; sort it by time", hashchain.MaxStretches, f.Line)
	default:
		return fmt.Sprintf("ends at line %d with no closing record", f.Line)
	}
}
