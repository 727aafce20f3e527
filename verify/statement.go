package verify

import (
	"cmp"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model"
)

const (
	statementType = "https://in-toto.io/Statement/v1"
	releaseType   = "https://in-toto.io/attestation/test-result/v0.1"
	// logsType has the same fields under another name, so that no gate for a release lets a verdict on logs through.
	logsType = "https://github.com/govverify/govverify/logs-result/v0.1"
	passed   = "PASSED"
)

// These types are the parts of an in-toto statement, and of its test-result predicate, that an attestation uses.
type (
	statement struct {
		Type          string     `json:"_type"`
		Subject       []resource `json:"subject"`
		PredicateType string     `json:"predicateType"`
		Predicate     testResult `json:"predicate"`
	}
	resource struct {
		Name   string     `json:"name"`
		URI    string     `json:"uri,omitempty"`
		Digest *digestSet `json:"digest,omitempty"`
	}
	digestSet struct {
		SHA256    string `json:"sha256,omitempty"`
		GitCommit string `json:"gitCommit,omitempty"`
	}
	// In a testResult, each test is a rule.
	testResult struct {
		Result        string     `json:"result"`
		Configuration []resource `json:"configuration"`
		Passed        []string   `json:"passedTests"`
		Warned        []string   `json:"warnedTests"`
		Failed        []string   `json:"failedTests"`
		// Audit is an extension, which other programs ignore.
		Audit auditFacts `json:"govverify"`
	}
)

// auditFacts say what a verdict is worth, and how to reach it again.
type auditFacts struct {
	Version string `json:"version"`
	Kind    Kind   `json:"kind"`
	// SignedAt is by the signer's clock.
	SignedAt string `json:"signed_at"`
	// Arguments are the flags of "govverify bundle" that bear on the verdict, with files by their names alone.
	Arguments     []string        `json:"arguments"`
	Verdict       finding.Verdict `json:"verdict"`
	Basis         finding.Basis   `json:"basis"`
	Summary       string          `json:"summary"`
	Totals        finding.Totals  `json:"totals"`
	Scores        []score         `json:"scores"`
	NotEvaluated  []string        `json:"not_evaluated"`
	SystemVersion string          `json:"system_version"`
}

// A score is that of one subject.
type score struct {
	File    string `json:"file"`
	Proven  int    `json:"proven"`
	Claimed int    `json:"claimed"`
	Total   int    `json:"total"`
}

func newStatement(subject resource, kind Kind, r *finding.Report, s *setup, version string) (*statement, error) {
	version = cmp.Or(version, "devel")
	configuration, err := configurationOf(r, s.options, version)
	if err != nil {
		return nil, err
	}
	predicate := testResult{
		Result: "FAILED", Configuration: configuration, Passed: []string{}, Warned: []string{}, Failed: []string{},
		Audit: auditFacts{
			Version: version, Kind: kind, SignedAt: time.Now().UTC().Format(time.RFC3339), Arguments: s.arguments(),
			Verdict: r.Verdict, Basis: r.Basis, Summary: r.Summary, Totals: r.Totals,
			SystemVersion: r.Provenance.SystemVersion,
		},
	}
	if r.Verdict == finding.Pass {
		predicate.Result = passed
	}
	predicate.sortRules(r)
	for _, result := range r.Results {
		if result.Role == finding.Subject {
			predicate.Audit.Scores = append(predicate.Audit.Scores, score{
				File: result.File, Proven: result.Proven, Claimed: result.ClaimedPassed, Total: result.ClaimedTotal,
			})
		}
	}
	signed := &statement{
		Type: statementType, Subject: []resource{subject}, PredicateType: releaseType, Predicate: predicate,
	}
	if kind == OfLogs {
		signed.PredicateType = logsType
	}
	return signed, nil
}

// kind returns "" for a statement that is no verdict.
func (signed *statement) kind() Kind {
	return map[string]Kind{releaseType: OfRelease, logsType: OfLogs}[signed.PredicateType]
}

// digestOf returns the digests of a part of the configuration, which are empty if there is no such part.
func (signed *statement) digestOf(name string) digestSet {
	for _, part := range signed.Predicate.Configuration {
		if part.Name == name && part.Digest != nil {
			return *part.Digest
		}
	}
	return digestSet{}
}

// sortRules puts each rule in one list. One whose findings are all warnings or waived has warned.
func (t *testResult) sortRules(r *finding.Report) {
	for _, rule := range r.Rules {
		fails := func(f finding.Finding) bool {
			return f.Rule == rule.ID && !f.Waived && f.Severity != finding.Warning
		}
		switch {
		case rule.Status == finding.Held:
			t.Passed = append(t.Passed, rule.ID)
		case rule.Status == finding.NotEvaluated:
			t.Audit.NotEvaluated = append(t.Audit.NotEvaluated, rule.ID)
		case slices.ContainsFunc(r.Findings, fails):
			t.Failed = append(t.Failed, rule.ID)
		default:
			t.Warned = append(t.Warned, rule.ID)
		}
	}
}

// configurationOf lists what the verdict depends on beside the evidence.
func configurationOf(r *finding.Report, o Options, version string) ([]resource, error) {
	number, _, _ := strings.Cut(version, " ")
	list := []resource{{Name: "govverify", URI: "pkg:golang/github.com/govverify/govverify@" + url.QueryEscape(number)}}
	if o.Config != "" {
		list = append(list, resource{Name: "config", Digest: &digestSet{SHA256: r.Provenance.ConfigSHA256}})
	}
	if o.Signers != "" {
		digest, err := digestOfFile(o.Signers)
		if err != nil {
			return nil, err
		}
		list = append(list, resource{Name: "signers", Digest: &digestSet{SHA256: digest}})
	}
	if r.Provenance.Commit != "" {
		list = append(list, resource{Name: "benchmark", Digest: &digestSet{GitCommit: r.Provenance.Commit}})
	}
	return list, nil
}

// arguments spells the options that bear on the verdict as flags.
func (s *setup) arguments() (words []string) {
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" {
				words = append(words, "--"+flag, value)
			}
		}
	}
	o := s.options
	add("config", baseName(o.Config))
	add("signers", baseName(o.Signers))
	add("checkout", baseName(o.Checkout))
	add("commit", o.Commit)
	add("decisions", s.namedAs(model.Decision)...)
	add("receipts", s.namedAs(model.Receipt)...)
	add("fixture", s.namedAs(model.Arrival)...)
	add("subject", s.settings.Subject)
	add("run", o.Run)
	add("since", timeText(o.Since))
	add("until", timeText(o.Until))
	// Only waivers and signers expire. Without them the same evidence gives the same verdict on any day.
	if o.Signers != "" || len(s.settings.Config.Waivers) > 0 {
		add("as-of", timeText(s.settings.AsOf.Truncate(time.Second)))
	}
	if s.settings.Skew != DefaultClockSkew {
		add("clock-skew", s.settings.Skew.String())
	}
	if o.RequireWitness {
		words = append(words, "--require-witness")
	}
	if o.RequireIDs {
		words = append(words, "--require-ids")
	}
	return words
}

// namedAs lists the files that a flag gave a role, by their names inside the evidence.
func (s *setup) namedAs(role model.Role) (names []string) {
	for file, descriptions := range s.forced {
		if slices.Contains(descriptions, s.byRole[role]) {
			names = append(names, file.Name)
		}
	}
	slices.Sort(names)
	return names
}

// baseName leaves out the folders, which are those of the signer's machine.
func baseName(path string) string {
	if path == "" {
		return ""
	}
	return filepath.Base(path)
}

func timeText(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Format(time.RFC3339Nano)
}
