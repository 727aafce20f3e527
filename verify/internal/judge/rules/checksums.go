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
		ID: "checksum-mismatch", Severity: finding.Critical, Undermines: true, Boundary: AuditPipeline,
		Summary: "Every listed file has its listed digest",
		When: "A file's SHA-256 differs from the one in SHA256SUMS. The finding says so if only its line ends were " +
			"converted.",
		Why:   "The file is not the one that was recorded, so nothing in it can be believed.",
		Fix:   "restore the file from the run; do not write the checksums again",
		Cause: "the file was edited or converted after the checksums were written",
		Skip:  needsChecksums, CheckEvidence: faults("has changed", bundle.Mismatch),
	},
	{
		ID: "signature-missing", Severity: finding.Critical, Undermines: true, Boundary: AuditPipeline,
		Summary: "The checksums are signed",
		When:    "--signers is given, and SHA256SUMS has no signature.",
		Why:     "Whoever edits a file can write its checksum again, and delete the signature.",
		Fix:     "have the bundle sealed with govverify seal --key",
		Cause:   "the bundle was sealed without a key, or the signature was removed",
		Skip:    needsSigners, CheckEvidence: faults("is missing", bundle.SignatureMissing),
	},
	{
		ID: "signature-invalid", Severity: finding.Critical, Undermines: true, Boundary: AuditPipeline,
		Summary: "The signature is sound, and by an allowed signer",
		When: "--signers is given, and the signature does not match SHA256SUMS, or its key is unknown, out of date or " +
			"not allowed in the namespace govverify.",
		Why:   "The checksums were changed after signing, or somebody else signed them.",
		Fix:   "get the bundle again from whoever sealed it, or add their key to the signers if you trust it",
		Cause: "the checksums were rewritten, or signed with another key",
		Skip: func(s *Summary) string {
			return cmp.Or(needsSigners(s), unless(s.Evidence.Integrity.Signed, "there is no signature"))
		},
		CheckEvidence: faults("is not accepted", bundle.SignatureInvalid),
	},
	{
		ID: "checksum-file-missing", Severity: finding.Error, Undermines: true, Boundary: AuditPipeline,
		Summary: "Every listed file is there",
		When:    "SHA256SUMS lists a file that is absent.",
		Why:     "Evidence that was recorded has been removed.",
		Fix:     "restore the file from the run",
		Cause:   "the file was deleted, renamed or not copied",
		Skip:    needsChecksums, CheckEvidence: faults("is missing", bundle.Absent),
	},
	{
		ID: "checksum-malformed", Severity: finding.Error, Boundary: AuditPipeline,
		Summary: "Every checksum line can be checked",
		When:    "A line of SHA256SUMS is no digest and file name, or names a path outside the bundle.",
		Why:     "Whatever that line was to guard is unguarded.",
		Fix:     "write SHA256SUMS with sha256sum from inside the bundle, or with govverify seal",
		Cause:   "the file was edited by hand, or written from another folder",
		Skip:    needsChecksums, CheckEvidence: faults("has a bad line", bundle.Malformed),
	},
	{
		ID: "checksums-missing", Severity: finding.Gap, Boundary: AuditPipeline,
		Summary: "The bundle has checksums",
		When:    "A bundle has no SHA256SUMS, or a SHA256SUMS has no entry.",
		Why:     "Without checksums, a later edit leaves no trace.",
		Fix:     "run govverify seal on the results folder, straight after the run",
		Cause:   "the checksums were never written",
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
		ID: "checksum-unlisted", Severity: finding.Warning, Boundary: AuditPipeline,
		Summary: "Every file is covered by a checksum",
		When: "No checksum covers a file. It is a gap for the baseline or a subject, and for a result or log outside " +
			"the signed list; it is an error inside a sealed folder.",
		Why:   "A line could be deleted from that file, or the whole file added, unseen.",
		Fix:   "run govverify seal, which covers every file; remove what was added after sealing",
		Cause: "the checksums were written for only some files, or the file came later",
		Skip:  needsChecksums, CheckEvidence: auditCoverage,
	},
	{
		ID: "file-unreadable", Severity: finding.Gap, Undermines: true, Boundary: AuditPipeline,
		Summary: "Every file could be read to its end",
		When: "A file is cut off or cannot be opened; a result breaks its schema or repeats a key; an export says that " +
			"it is partial; or an archive member or link is repeated or leads outside.",
		Why:   "What was not read was not judged.",
		Fix:   "copy or export the file again, whole, as a regular file inside the bundle",
		Cause: "the file was copied or exported only in part",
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
