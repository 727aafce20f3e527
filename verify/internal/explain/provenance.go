package explain

import (
	"cmp"
	"maps"
	"slices"

	"github.com/govverify/govverify/bundle"
	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/phrase"
	"github.com/govverify/govverify/verify/internal/read"
	"github.com/govverify/govverify/verify/internal/read/gather"
)

// Provenance says what the evidence was made from, as far as its files tell without their records.
func Provenance(e *gather.Inventory) finding.Provenance {
	p := finding.Provenance{
		Commit:       e.Commit(),
		Profile:      "built in, from commit " + e.Settings.Profile.Commit,
		Python:       e.Integrity.Python,
		ConfigSHA256: e.Config.SHA256,
		Sealed:       len(e.Integrity.Manifests) > 0,
		Signature:    "none",
	}
	if e.Settings.ProfileFromCheckout {
		p.Profile = "read from --checkout"
	}
	for _, c := range e.Commits {
		p.CommitSources = append(p.CommitSources, finding.Location{File: c.File, Line: c.Line}.String())
	}
	for _, name := range slices.Sorted(maps.Keys(e.Integrity.Manifests)) {
		m := e.Integrity.Manifests[name]
		p.Runner, p.SystemVersion = cmp.Or(p.Runner, m.Runner), cmp.Or(p.SystemVersion, m.SystemVersion)
		if m.PolicySHA256 != "" {
			p.PolicyHashes = appendNew(p.PolicyHashes, m.PolicySHA256)
		}
	}
	subjects := e.Having(finding.Subject)
	if len(subjects) > 0 {
		p.Runner, p.SystemVersion = cmp.Or(subjects[0].Runner, p.Runner), cmp.Or(p.SystemVersion, subjects[0].Version)
	}
	switch {
	case slices.ContainsFunc(e.Integrity.Faults, func(f bundle.Fault) bool { return f.Kind == bundle.SignatureInvalid }):
		p.Signature = "invalid"
	case e.Integrity.Signer != "":
		p.Signature, p.Signer = "verified", e.Integrity.Signer
	case e.Integrity.Signed || e.Integrity.SignedWithPGP:
		p.Signature = "unchecked"
	}
	return p
}

func (a *Audit) inputs() (inputs []finding.Input) {
	for _, item := range a.Evidence.Items {
		if item.TreeKind() < bundle.Vendored {
			input := Describe(item)
			input.Listed = a.Evidence.Integrity.Listed[item.Name]
			inputs = append(inputs, input)
		}
	}
	return inputs
}

// Describe says what one file is.
func Describe(item *read.Item) finding.Input {
	kind := map[bundle.Kind]string{bundle.Metadata: "metadata", bundle.Code: "code", bundle.Link: "link"}[item.TreeKind()]
	input := finding.Input{File: item.Name, Kind: cmp.Or(kind, "other"), Bytes: item.Size}
	input.SHA256, _ = item.Digest() // a file that cannot be read has a finding
	switch {
	case item.Kind == read.Result:
		input.Kind = "result"
	case item.Kind == read.Data && (item.Total() > 0 || item.Read > 0 || item.IsMapped):
		input.Kind, input.Log = "log", DescribeLog(item)
	}
	return input
}

// DescribeLog says how one file was read as a log.
func DescribeLog(item *read.Item) *finding.Log {
	log := &finding.Log{
		Format:     item.Format(),
		Read:       item.Read,
		Ignored:    item.Ignored,
		Unreadable: item.Unreadable,
		Decisions:  item.Records[model.Decision],
		Receipts:   item.Records[model.Receipt],
		Arrivals:   item.Records[model.Arrival],
		FirstTime:  phrase.Time(item.First),
		LastTime:   phrase.Time(item.Last),
	}
	for _, p := range item.Producers {
		log.Producers = appendNew(log.Producers, p.Name)
	}
	slices.Sort(log.Producers)
	return log
}
