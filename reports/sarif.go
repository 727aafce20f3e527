package reports

import (
	"net/url"
	"path"
	"strings"

	"github.com/govverify/govverify/verify"
	"github.com/govverify/govverify/verify/finding"
)

// maxSARIFResults is the most that GitHub accepts in one run.
const maxSARIFResults = 25_000

// These types are the parts of SARIF 2.1.0 that a report uses.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver struct {
				Name  string      `json:"name"`
				Rules []sarifRule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		Results    []sarifResult `json:"results"`
		Properties struct {
			Verdict finding.Verdict      `json:"verdict"`
			Summary string               `json:"summary"`
			Suites  []finding.SuiteScore `json:"suites,omitzero"`
			Omitted int                  `json:"findingsOmitted"`
		} `json:"properties"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifRule struct {
		ID            string    `json:"id"`
		Short         sarifText `json:"shortDescription"`
		Full          sarifText `json:"fullDescription"`
		Help          sarifText `json:"help"`
		Configuration struct {
			Level string `json:"level"`
		} `json:"defaultConfiguration"`
	}
	sarifResult struct {
		RuleID       string             `json:"ruleId"`
		RuleIndex    int                `json:"ruleIndex"`
		Level        string             `json:"level"`
		Message      sarifText          `json:"message"`
		Locations    []sarifLocation    `json:"locations"`
		Related      []sarifLocation    `json:"relatedLocations,omitempty"`
		Fingerprints map[string]string  `json:"partialFingerprints"`
		Suppressions []sarifSuppression `json:"suppressions,omitempty"`
	}
	sarifLocation struct {
		ID       int `json:"id,omitempty"`
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine int `json:"startLine"`
			} `json:"region"`
		} `json:"physicalLocation"`
	}
	sarifSuppression struct {
		Kind          string `json:"kind"`
		Status        string `json:"status"`
		Justification string `json:"justification"`
	}
)

var sarifLevels = map[finding.Severity]string{
	finding.Critical: "error",
	finding.Error:    "error",
	finding.Gap:      "warning",
	finding.Warning:  "note",
}

// sarifEscaper keeps brackets from making a link in a message, and braces a placeholder.
var sarifEscaper = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}", "://", `:\/\/`)

func sarifReport(r *finding.Report, options Options) (string, error) {
	run := sarifRun{Results: []sarifResult{}}
	run.Tool.Driver.Name = "govverify"
	ruleIndexes := map[string]int{}
	builtIn, _ := verify.Rules(verify.Options{}) // Only a configuration can fail.
	for i, rule := range append(builtIn, r.TeamRules...) {
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, newSARIFRule(rule))
		ruleIndexes[rule.ID] = i
	}
	for _, f := range sarifFindings(r) {
		result := newSARIFResult(f, citedLocations(r, f), options.Base)
		result.RuleIndex = ruleIndexes[f.Rule]
		run.Results = append(run.Results, result)
	}
	t := r.Totals
	run.Properties.Verdict = r.Verdict
	run.Properties.Summary = plain(r.Summary)
	for _, s := range r.Suites {
		run.Properties.Suites = append(run.Properties.Suites, s.SuiteScore)
	}
	run.Properties.Omitted = t.Critical + t.Error + t.Gap + t.Warning + t.Waived - len(run.Results)
	return jsonModel(sarifLog{
		Schema:  "https://json.schemastore.org/sarif-2.1.0.json",
		Version: "2.1.0",
		Runs:    []sarifRun{run},
	}, options)
}

// sarifFindings returns as many findings as fit. The waived ones come last, and so are the first to go.
func sarifFindings(r *finding.Report) []finding.Finding {
	waived, open := partition(r.Findings, func(f finding.Finding) bool { return f.Waived })
	return append(open, waived...)[:min(len(r.Findings), maxSARIFResults)]
}

func newSARIFRule(rule finding.Rule) sarifRule {
	described := sarifRule{
		ID:    rule.ID,
		Short: sarifText{rule.Title}, // GitHub heads each alert with it.
		Full:  sarifText{rule.When},
		Help:  sarifText{rule.Why + " Fix: " + rule.Fix + "."},
	}
	described.Configuration.Level = sarifLevels[rule.Severity]
	return described
}

// newSARIFResult places a finding at the first of its locations, under the folder base.
func newSARIFResult(f finding.Finding, locations []finding.Location, base string) sarifResult {
	result := sarifResult{
		RuleID:  f.Rule,
		Level:   sarifLevels[f.Severity],
		Message: sarifText{sarifEscaper.Replace(plain(findingText(f)))},
		Fingerprints: map[string]string{
			"govverify/v1":            f.Fingerprint,
			"primaryLocationLineHash": f.Fingerprint + ":1",
		},
	}
	for i, at := range locations {
		location := sarifLocation{ID: i}
		location.Physical.Artifact.URI = (&url.URL{Path: path.Join(base, at.File)}).String()
		location.Physical.Region.StartLine = max(at.Line, 1)
		if i == 0 {
			result.Locations = append(result.Locations, location)
		} else {
			result.Related = append(result.Related, location)
		}
	}
	if f.Waived {
		// GitHub ignores suppressions, so the level and the first word must say it too.
		result.Level = "note"
		result.Message.Text = "Waived: " + result.Message.Text
		result.Suppressions = []sarifSuppression{{Kind: "external", Status: "accepted", Justification: plain(f.Waiver)}}
	}
	return result
}

// citedLocations returns a finding's evidence. SARIF needs a file for every result, so
// a finding about something absent is placed in the first file of the audit.
func citedLocations(r *finding.Report, f finding.Finding) []finding.Location {
	switch {
	case len(f.Evidence) > 0:
		return f.Evidence
	case len(r.Results) > 0:
		return []finding.Location{{File: r.Results[0].File}}
	}
	for _, input := range r.Inputs {
		if !strings.HasPrefix(input.File, "../") {
			return []finding.Location{{File: input.File}}
		}
	}
	return []finding.Location{{File: "SHA256SUMS"}}
}
