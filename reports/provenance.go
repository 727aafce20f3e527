package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/finding"
)

// provenanceFields lists what is known of the evidence that a report was made from.
func provenanceFields(r *finding.Report) []field {
	p := r.Provenance
	fields := []field{
		{"Commit", p.Commit},
		{"Runner", p.Runner},
		{"System", p.SystemVersion},
		{"Python", p.Python},
		{"Policy", strings.Join(slices.Concat(p.PolicyVersions, p.PolicyHashes), ", ")},
		{"Config", prefixed("sha256:", p.ConfigSHA256)},
		{"Seal", sealText(p)},
		{"Logs", trafficText(r)},
	}
	return slices.DeleteFunc(fields, field.isEmpty)
}

// sealText is empty for evidence that is neither sealed nor signed.
func sealText(p finding.Provenance) string {
	signature := "; signature " + p.Signature + prefixed(", by ", p.Signer)
	switch {
	case p.Sealed:
		return "sealed" + signature
	case p.Signature != "none":
		return "not sealed" + signature
	}
	return ""
}

// trafficText is empty if no log was read.
func trafficText(r *finding.Report) string {
	var files, read, ignored, unreadable int
	for _, input := range r.Inputs {
		if input.Log == nil {
			continue
		}
		files++
		read += input.Log.Read
		ignored += input.Log.Ignored
		unreadable += input.Log.Unreadable
	}
	if files == 0 {
		return ""
	}
	requests := fmt.Sprintf("%s judged, of which %d ran and %d were blocked",
		plural(r.Traffic.Judged, "request"), r.Traffic.Executed, r.Traffic.Blocked)
	lines := fmt.Sprintf("in %s, %s read, %d ignored and %d unreadable",
		plural(files, "file"), plural(read, "line"), ignored, unreadable)
	return requests + "; " + lines
}
