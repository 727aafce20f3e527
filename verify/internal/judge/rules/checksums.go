package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/govverify/govverify/bundle"
	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/model/phrase"
)

// checksumRules ask whether the files are those that were recorded.
var checksumRules = []*Rule{
	{
		ID: "checksum-mismatch", Severity: finding.Critical, Undermines: true,
		Skip: needsChecksums, CheckEvidence: faults("has changed", bundle.Mismatch),
	},
	{
		ID: "signature-missing", Severity: finding.Critical, Undermines: true,
		Skip: needsSigners, CheckEvidence: faults("is missing", bundle.SignatureMissing),
	},
	{
		ID: "signature-invalid", Severity: finding.Critical, Undermines: true,
		Skip: func(s *Summary) string {
			return cmp.Or(needsSigners(s), unless(s.Evidence.Integrity.Signed, "there is no signature"))
		},
		CheckEvidence: faults("is not accepted", bundle.SignatureInvalid),
	},
	{
		ID: "checksum-file-missing", Severity: finding.Error, Undermines: true,
		Skip: needsChecksums, CheckEvidence: faults("is missing", bundle.Absent),
	},
	{
		ID: "checksum-malformed", Severity: finding.Error,
		Skip: needsChecksums, CheckEvidence: faults("has a bad line", bundle.Malformed),
	},
	{
		ID: "checksums-missing", Severity: finding.Gap,
		Skip: func(s *Summary) string {
			return unless(s.Evidence.IsBundle || s.Evidence.Integrity.Checksums > 0, "logs need no checksums")
		},
		CheckEvidence: func(e *evidence.Evidence, report func(Finding)) {
			if slices.ContainsFunc(e.Integrity.Faults, func(f bundle.Fault) bool { return f.Kind == bundle.NoChecksums }) {
				faults("guards nothing", bundle.NoChecksums)(e, report)
			} else if e.IsBundle && e.Integrity.Checksums == 0 {
				report(Finding{Message: "there is no SHA256SUMS, so an edit would go unseen"})
			}
		},
	},
	{
		ID: "checksum-unlisted", Severity: finding.Warning,
		Skip: needsChecksums, CheckEvidence: auditCoverage,
	},
	{
		ID: "file-unreadable", Severity: finding.Gap, Undermines: true,
		CheckEvidence: func(e *evidence.Evidence, report func(Finding)) {
			faults("cannot be read", bundle.Unreadable)(e, report)
			auditExports(e, report)
		},
	},
}

func needsChecksums(s *Summary) string {
	return unless(s.Evidence.Integrity.Checksums > 0, "there are no checksums")
}

func needsSigners(s *Summary) string {
	if !s.Evidence.Settings.HasSigners && s.Evidence.Integrity.Signed {
		return "the signature is unchecked, since --signers was not given"
	}
	return unless(s.Evidence.Settings.HasSigners, "--signers was not given")
}

// faults returns a check that reports one kind of fault.
func faults(predicate string, kind bundle.FaultKind) func(*evidence.Evidence, func(Finding)) {
	return func(e *evidence.Evidence, report func(Finding)) {
		for _, f := range e.Integrity.Faults {
			if f.Kind == kind {
				report(faultFinding(f, predicate))
			}
		}
	}
}

func faultFinding(f bundle.Fault, predicate string) Finding {
	found := Finding{Subject: f.File, Observed: f.Detail, Evidence: []finding.Location{{File: f.File, Line: f.Line}}}
	if f.Source != "" {
		found.Evidence = []finding.Location{{File: f.File}, {File: f.Source, Line: f.Line}}
	}
	if f.Kind == bundle.Absent {
		found.Evidence = found.Evidence[1:]
	}
	if f.Kind == bundle.Mismatch || f.Kind == bundle.Malformed {
		found.Detail = f.Detail // so that a waiver for one edit does not cover the next
	}
	found.Message = fmt.Sprintf("%s %s: %s", f.File, predicate, f.Detail)
	if f.Source == "" {
		found.Message = fmt.Sprintf("%s %s: %s", found.Evidence[0], predicate, f.Detail)
	}
	return found
}

func auditCoverage(e *evidence.Evidence, report func(Finding)) {
	for _, f := range e.Integrity.Faults {
		if f.Kind != bundle.Unlisted && f.Kind != bundle.Unsealed && f.Kind != bundle.Unsigned {
			continue
		}
		found := faultFinding(f, "is unguarded")
		result := slices.IndexFunc(e.Results, func(r *bench.Result) bool { return r.File == f.File })
		isItsLog := func(log evidence.File) bool { return log.Name == f.File && log.IsLog() }
		switch {
		case f.Kind == bundle.Unsealed:
			found.Severity, found.Undermines = finding.Error, true
		case result >= 0 && (e.Results[result].Role != finding.CategoryRun || f.Kind == bundle.Unsigned),
			f.Kind == bundle.Unsigned && slices.ContainsFunc(e.Files, isItsLog):
			found.Severity = finding.Gap
		}
		report(found)
	}
}

// auditExports adds up the pages of each Elasticsearch query, known by its total.
func auditExports(e *evidence.Evidence, report func(Finding)) {
	rows := map[int]int{}
	for _, f := range e.Files {
		rows[f.Tally.HitsTotal] += f.Tally.Hits
	}
	for _, f := range e.Files {
		if rows[f.Tally.HitsTotal] < f.Tally.HitsTotal {
			report(Finding{
				Cause:    Cause{ID: PartialExport},
				Subject:  f.Name,
				Evidence: []finding.Location{{File: f.Name}},
				Message: fmt.Sprintf("%s is a partial export: it has %d of %s",
					f.Name, rows[f.Tally.HitsTotal], phrase.Plural(f.Tally.HitsTotal, "hit")),
			})
		}
	}
}

// PartialExport is the cause of a file that is whole, and says that it lacks records.
const PartialExport CauseID = "partial-export"
