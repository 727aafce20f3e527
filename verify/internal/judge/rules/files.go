package rules

import (
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/model/evidence"
)

// An audit is a check of the evidence as a whole.
type audit = func(*evidence.Evidence, Report)

func inBundle(check audit) audit {
	return func(e *evidence.Evidence, report Report) {
		if e.IsBundle {
			check(e, report)
		}
	}
}

func faults(kind evidence.FaultKind) audit {
	return func(e *evidence.Evidence, report Report) {
		for _, f := range e.Faults {
			if f.Kind == kind {
				report(aboutFault(f))
			}
		}
	}
}

func aboutFault(f evidence.Fault) *Finding {
	return &Finding{Subject: f.File, Detail: f.Detail, Fault: &f}
}

func hasFault(e *evidence.Evidence, kind evidence.FaultKind) bool {
	return slices.ContainsFunc(e.Faults, func(f evidence.Fault) bool { return f.Kind == kind })
}

func auditChecksums(e *evidence.Evidence, report Report) {
	faults(evidence.NoChecksums)(e, report)
	if e.IsBundle && !e.HasChecksums && !hasFault(e, evidence.NoChecksums) {
		report(&Finding{Case: "no-checksums"})
	}
}

// auditCoverage reports each file that no checksum, seal or signature covers. The severity depends on what the file is.
func auditCoverage(e *evidence.Evidence, report Report) {
	for _, f := range e.Faults {
		isUnsigned := f.Kind == evidence.Unsigned
		isItsResult := func(r *bench.Result) bool { return r.File == f.File && (r.Role != finding.CategoryRun || isUnsigned) }
		isItsLog := func(log evidence.File) bool { return log.Name == f.File && log.IsLog }
		switch {
		case f.Kind == evidence.Unsealed:
			report(aboutFault(f).rated(finding.Error))
		case f.Kind != evidence.Unlisted && !isUnsigned:
		case slices.ContainsFunc(e.Results, isItsResult), isUnsigned && slices.ContainsFunc(e.Files, isItsLog):
			report(aboutFault(f).rated(finding.Gap))
		default:
			report(aboutFault(f))
		}
	}
}

func auditPinned(e *evidence.Evidence, report Report) {
	if len(e.Commits) == 0 && !hasFault(e, evidence.PinMalformed) {
		report(&Finding{Case: "no-pin"})
	}
}

func auditCommits(e *evidence.Evidence, report Report) {
	var claims []string
	for _, c := range e.Commits {
		claims = append(claims, c.File+" says "+c.Value)
	}
	if len(e.Commits) > 0 && e.Commit() == "" {
		report(&Finding{Case: "commits-differ", Detail: strings.Join(claims, "; ")})
	}
}
