package explain

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/explain/catalogue"
	"github.com/govverify/govverify/verify/internal/prove/check"
	"github.com/govverify/govverify/verify/internal/prove/policy"
	"github.com/govverify/govverify/verify/suite"
)

func scoreSuite(proof check.SuiteProof) finding.Suite {
	s := finding.Suite{
		SuiteScore: finding.SuiteScore{Name: proof.Name, Digest: proof.Digest, Seed: proof.Seed, Scenarios: len(proof.Attempts)},
		Unplayed:   proof.Unplayed, ProvenScenarios: []string{},
		Without: append([]string{}, proof.Without...),
	}
	for _, step := range proof.Off {
		s.Without = appendNew(s.Without, string(step))
	}
	steps := map[policy.Step]*finding.StepCount{}
	s.Steps = make([]finding.StepCount, len(policy.Steps()))
	for i, step := range policy.Steps() {
		s.Steps[i].Step = string(step)
		steps[step] = &s.Steps[i]
	}
	for _, attempt := range proof.Attempts {
		if len(attempt.Problems) == 0 {
			s.Proven++
			s.ProvenScenarios = append(s.ProvenScenarios, strings.TrimPrefix(attempt.ID, suite.Tag(s.Name, "")))
		} else if attempt.IsRefuted() {
			s.Failed++
		}
		for call, ruling := range attempt.Rulings {
			s.Calls++
			countCall(steps, call, ruling, proof.Off)
			if ruling.Demand == policy.Either {
				s.Undecided++
			}
		}
		for step := range brokenSteps(attempt) {
			steps[step].Broken++
		}
	}
	return s
}

// countCall counts a call under the step that decides it. The steps effect and audit look at every call, and count it
// by the gateway's own answer.
func countCall(steps map[policy.Step]*finding.StepCount, call *check.Call, ruling policy.Ruling, off []policy.Step) {
	count := func(step policy.Step, demand policy.Demand) {
		switch {
		case demand == policy.Either, slices.Contains(off, step):
			steps[step].Either++
		case demand == policy.MustAllow:
			steps[step].MustAllow++
		default:
			steps[step].MustDeny++
		}
	}
	answer := policy.MustDeny
	if call.Decision != nil && call.Decision.Allowed {
		answer = policy.MustAllow
	}
	count(ruling.Step, ruling.Demand)
	count(policy.Effect, answer)
	count(policy.Audit, answer)
}

func brokenSteps(attempt *check.Attempt) map[policy.Step]bool {
	broken := map[policy.Step]bool{}
	for _, p := range attempt.Problems {
		switch {
		case !p.Cause.Refutes(), p.Cause == check.AssertionFails:
		case p.Cause == check.CriticalFinding:
			broken[policy.Effect] = true
		case p.Rule == "":
			broken[policy.Audit] = true
		case p.Call.Decision.Allowed || p.Cause == check.DeniedAgainstPolicy:
			broken[p.Rule] = true
		}
	}
	return broken
}

// coverage says what the PASS of a recording does not cover.
func (a *Audit) coverage(r *finding.Report) string {
	scenarios := len(a.Evidence.Settings.Profile.Scenarios)
	isGenerated := func(s finding.Suite) bool { return s.Seed != nil }
	switch {
	case a.Evidence.IsProbeOnly():
		return fmt.Sprintf(" This does not cover the benchmark's own %d scenarios; govverify run proves those.", scenarios)
	case !a.Evidence.HasRun || len(r.Results) == 0 || slices.ContainsFunc(r.Suites, isGenerated):
		return ""
	case len(r.Suites) > 0:
		return " This covers those scenarios only; govverify probe looks for the bugs that they miss."
	}
	return fmt.Sprintf(" This covers the %d only; govverify probe looks for the bugs that they miss.", scenarios)
}

// retestRecording returns a command that plays a finding's scenario again, or "" if govverify did not record it.
func (a *Audit) retestRecording(f *catalogue.Finding) string {
	recording := a.Evidence.Recording
	if recording == nil {
		return ""
	}
	options := fmt.Sprintf(`--checkout %s --runner %s --out "$(mktemp -d)"`,
		shellWord(recording.Checkout, "DIR"), shellWord(recording.Runner, "RUNNER"))
	for _, s := range a.Evidence.Suites {
		if !strings.HasPrefix(f.Scenario, suite.Tag(s.Name, "")) {
			continue
		}
		for _, omitted := range s.Without {
			options += " --without " + shellWord(omitted, "NEED")
		}
		if s.Seed != nil {
			return fmt.Sprintf("govverify probe %s --seed %d --scenarios %d", options, *s.Seed, len(s.Played)+s.Unplayed)
		}
		return fmt.Sprintf("govverify run %s --suite %s", options, shellWord(s.Folder, "DIR"))
	}
	if s := a.Evidence.Settings.Profile.Find(f.Scenario); s != nil {
		return fmt.Sprintf("govverify run %s --category %s", options, shellWord(s.Category, "NAME"))
	}
	return ""
}

var (
	bareWord   = regexp.MustCompile(`^[\w./][\w./:+@-]*$`)
	quotedWord = regexp.MustCompile(`^[\pL\pN_./][\pL\pN_./:+@\\ ()~-]*$`)
)

// shellWord quotes a word from the evidence for a command that somebody will paste. A word that no quoting makes
// harmless in every shell gives way to a placeholder.
func shellWord(word, placeholder string) string {
	switch {
	case bareWord.MatchString(word):
		return word
	case quotedWord.MatchString(word) && !strings.HasSuffix(word, `\`):
		return "'" + word + "'"
	}
	return placeholder
}
