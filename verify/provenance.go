package verify

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/govverify/govverify/bundle"
	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/intake"
	"github.com/govverify/govverify/verify/internal/record"
	"github.com/govverify/govverify/verify/internal/rules"
)

func (a *audit) provenance() finding.Provenance {
	p := finding.Provenance{
		Commit: a.Commit(), Profile: "built in, from commit " + a.profile.Commit, Python: a.Integrity.Python, ConfigSHA256: a.config.SHA256,
		PolicyVersions: a.PolicyVersions, PolicyHashes: a.PolicyHashes, Sealed: len(a.Integrity.Manifests) > 0, Signature: "none",
	}
	if a.options.Checkout != "" {
		p.Profile = "read from --checkout"
	}
	for _, c := range a.Commits {
		p.CommitSources = append(p.CommitSources, finding.Location{File: c.File, Line: c.Line}.String())
	}
	for _, name := range slices.Sorted(maps.Keys(a.Integrity.Manifests)) {
		m := a.Integrity.Manifests[name]
		p.Runner, p.SystemVersion = cmp.Or(p.Runner, m.Runner), cmp.Or(p.SystemVersion, m.SystemVersion)
		if m.PolicySHA256 != "" && !slices.Contains(p.PolicyHashes, m.PolicySHA256) {
			p.PolicyHashes = append(p.PolicyHashes, m.PolicySHA256)
		}
	}
	if subjects := a.Having(finding.Subject); len(subjects) > 0 {
		p.Runner, p.SystemVersion = cmp.Or(subjects[0].Runner, p.Runner), cmp.Or(p.SystemVersion, subjects[0].Version)
	}
	switch {
	case slices.ContainsFunc(a.Integrity.Faults, func(f bundle.Fault) bool { return f.Kind == bundle.SignatureInvalid }):
		p.Signature = "invalid"
	case a.Integrity.Signer != "":
		p.Signature, p.Signer = "verified", a.Integrity.Signer
	case a.Integrity.Signed:
		p.Signature = "unchecked"
	}
	return p
}

func (a *audit) inputs() (inputs []finding.Input) {
	for _, item := range a.items {
		if item.Kind < bundle.Vendored {
			input := describe(item)
			input.Listed = a.Integrity.Listed[item.Name]
			inputs = append(inputs, input)
		}
	}
	return inputs
}

func describe(item *intake.Item) finding.Input {
	kind := map[bundle.Kind]string{bundle.Metadata: "metadata", bundle.Code: "code", bundle.Link: "link"}[item.Kind]
	input := finding.Input{File: item.Name, Kind: cmp.Or(kind, "other"), Bytes: item.Size}
	input.SHA256, _ = item.Digest() // a file that cannot be read has a finding
	switch {
	case item.IsResult:
		input.Kind = "result"
	case item.IsData && (item.Total() > 0 || item.IsMapped):
		input.Kind, input.Log = "log", describeLog(item)
	}
	return input
}

func describeLog(item *intake.Item) *finding.Log {
	log := &finding.Log{
		Format: item.Format(), Read: item.Read, Ignored: item.Ignored, Unreadable: item.Unreadable,
		Decisions: item.Records[record.Decision], Receipts: item.Records[record.Receipt], Arrivals: item.Records[record.Arrival],
	}
	for _, p := range item.Producers {
		log.Producers = append(log.Producers, p.Name)
	}
	slices.Sort(log.Producers)
	log.Producers = slices.Compact(log.Producers)
	return log
}

// notes says what was left aside or taken on trust.
func (a *audit) notes() []string {
	notes := slices.Concat(a.tree.Notes, a.Integrity.Notes)
	note := func(applies bool, format string, args ...any) {
		if applies {
			notes = append(notes, fmt.Sprintf(format, args...))
		}
	}
	results := 0
	for _, item := range a.items {
		note(item.IsReport, "%s is a report by govverify, and is not evidence.", item.Name)
		if item.IsResult {
			results++
		}
	}
	note(results > 0 && !a.IsBundle, "%s went unjudged; govverify bundle judges results.", rules.Plural(results, "result file"))
	for _, r := range a.Results {
		note(r.IsPlain(), "%s has the plain shape: its statuses are taken on trust, since it has nothing to score again.", r.File)
		var kinds []string
		for _, row := range r.Rows {
			for _, o := range row.Observations {
				if !o.Rescored && len(row.Errors) == 0 && !slices.Contains(kinds, o.Kind) {
					kinds = append(kinds, o.Kind)
				}
			}
		}
		note(len(kinds) > 0, "%s has assertions of an unknown kind, which were not re-scored: %s.", r.File, strings.Join(kinds, ", "))
	}
	for i, source := range a.config.Sources {
		note(!slices.ContainsFunc(a.items, func(item *intake.Item) bool { return source.Describes(item.Name) }), "Source %d of the configuration, %s, fits no file.", i+1, source.Files)
	}
	note(a.Integrity.Signed && a.signers == nil, "The signature is present and unchecked; pass --signers to check it.")
	note(len(a.OtherUsers) > 0, "In %s no actor is one of the benchmark's users, so the checks that need them were not evaluated there.", rules.Plural(len(a.OtherUsers), "run"))
	note(len(a.OtherTenants) > 0, "In %s no tenant is one of the benchmark's, so the checks that need them were not evaluated there.", rules.Plural(len(a.OtherTenants), "run"))
	note(a.Traffic.Baseline > 0, "The baseline's requests (%d) were counted, and not judged.", a.Traffic.Baseline)
	note(a.Traffic.Outside > 0, "Requests outside the time window (%d) were not judged.", a.Traffic.Outside)
	note(a.Skew != DefaultClockSkew, "The clock skew was set to %s.", a.Skew)
	return notes
}
