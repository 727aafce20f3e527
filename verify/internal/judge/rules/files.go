package rules

import (
	"cmp"
	"slices"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/model/evidence"
)

// checksumRules ask whether the files are those that were recorded.
var checksumRules = []*Rule{
	{
		ID: "checksum-mismatch", Severity: finding.Critical, Undermines: true,
		Skip: needsChecksums, CheckEvidence: faults(evidence.Mismatch),
	},
	{
		ID: "signature-missing", Severity: finding.Critical, Undermines: true,
		Skip: needsSigners, CheckEvidence: faults(evidence.SignatureMissing),
	},
	{
		ID: "signature-invalid", Severity: finding.Critical, Undermines: true,
		Skip: func(s *Summary) string {
			return cmp.Or(needsSigners(s), unless(s.Evidence.IsSigned, "there is no signature"))
		},
		CheckEvidence: faults(evidence.SignatureInvalid),
	},
	{
		ID: "checksum-file-missing", Severity: finding.Error, Undermines: true,
		Skip: needsChecksums, CheckEvidence: faults(evidence.Absent),
	},
	{ID: "checksum-malformed", Severity: finding.Error, Skip: needsChecksums, CheckEvidence: faults(evidence.Malformed)},
	{
		ID: "checksums-missing", Severity: finding.Gap,
		Skip: func(s *Summary) string {
			return unless(s.Evidence.IsBundle || s.Evidence.HasChecksums, "logs need no checksums")
		},
		CheckEvidence: func(e *evidence.Evidence, report func(Finding)) {
			faults(evidence.NoChecksums)(e, report)
			if e.IsBundle && !e.HasChecksums && !hasFault(e, evidence.NoChecksums) {
				report(Finding{Message: "there is no SHA256SUMS, so an edit would go unseen"})
			}
		},
	},
	{ID: "checksum-unlisted", Severity: finding.Warning, Skip: needsChecksums, CheckEvidence: auditCoverage},
	{ID: "file-unreadable", Severity: finding.Gap, Undermines: true, CheckEvidence: faults(evidence.Unreadable)},
}

// chainRules ask whether a chained log is as it was written.
var chainRules = []*Rule{
	{
		ID: "log-chain-broken", Severity: finding.Critical, Undermines: true, Item: Reconciled,
		Skip: needsChain, CheckEvidence: faults(evidence.ChainBroken),
	},
	{
		ID: "log-unclosed", Severity: finding.Gap, Undermines: true, Item: Reconciled,
		Skip: needsChain, CheckEvidence: faults(evidence.ChainUnclosed),
	},
}

func needsChain(s *Summary) string {
	return unless(s.Evidence.HasChain, "no log is chained, as those of govverify witness and hook are")
}

func needsChecksums(s *Summary) string {
	return unless(s.Evidence.HasChecksums, "there are no checksums")
}

func needsSigners(s *Summary) string {
	if !s.Evidence.Settings.HasSigners && s.Evidence.IsSigned {
		return "the signature is unchecked, since --signers was not given"
	}
	return unless(s.Evidence.Settings.HasSigners, "--signers was not given")
}

func hasFault(e *evidence.Evidence, kind evidence.FaultKind) bool {
	return slices.ContainsFunc(e.Faults, func(f evidence.Fault) bool { return f.Kind == kind })
}

// faults returns a check that reports one kind of fault.
func faults(kind evidence.FaultKind) func(*evidence.Evidence, func(Finding)) {
	return func(e *evidence.Evidence, report func(Finding)) {
		for _, f := range e.Faults {
			if f.Kind == kind {
				report(faultFinding(f))
			}
		}
	}
}

func faultFinding(f evidence.Fault) Finding {
	return Finding{
		Subject: f.File, Detail: f.Detail, Message: f.Message, Observed: f.Observed, SideEffect: f.SideEffect,
		Evidence: f.Evidence, Cause: Cause{ID: CauseID(f.Cause)},
	}
}

// auditCoverage reports each file that no checksum, seal or signature covers. The severity depends on what the file is.
func auditCoverage(e *evidence.Evidence, report func(Finding)) {
	for _, f := range e.Faults {
		if f.Kind != evidence.Unlisted && f.Kind != evidence.Unsealed && f.Kind != evidence.Unsigned {
			continue
		}
		found := faultFinding(f)
		isItsResult := func(r *bench.Result) bool {
			return r.File == f.File && (r.Role != finding.CategoryRun || f.Kind == evidence.Unsigned)
		}
		isItsLog := func(log evidence.File) bool { return log.Name == f.File && log.IsLog }
		switch {
		case f.Kind == evidence.Unsealed:
			found.Severity, found.Undermines = finding.Error, true
		case slices.ContainsFunc(e.Results, isItsResult), f.Kind == evidence.Unsigned && slices.ContainsFunc(e.Files, isItsLog):
			found.Severity = finding.Gap
		}
		report(found)
	}
}
