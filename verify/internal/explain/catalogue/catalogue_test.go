package catalogue

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/judge/rules"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/prove/check"
)

func emptySummary() *rules.Summary {
	e := &evidence.Evidence{Files: make([]evidence.File, 1), Settings: evidence.Settings{Config: new(model.Config)}}
	return &rules.Summary{Evidence: e, Survey: new(calls.Survey), Replay: new(check.Report)}
}

func TestEveryRuleHasItsManualAndEveryManualItsRule(t *testing.T) {
	all := BuiltIn()
	for _, rule := range all {
		if rule.Summary == "" || all.Find(rule.ID) != rule {
			t.Errorf("%s has no manual, or stands twice", rule.ID)
		}
		if rule.Gate != "" && !slices.Contains(Gates[:], rule.Gate) {
			t.Errorf("%s bears on %s, which is no line of the gate", rule.ID, rule.Gate)
		}
		for _, name := range rule.Requires {
			if _, reason := requirement(emptySummary(), name); reason == "" {
				t.Errorf("%s requires %s, which is unknown", rule.ID, name)
			}
		}
	}
	for id := range refinements {
		if all.Find(id) == nil {
			t.Errorf("%s is refined, and is no rule", id)
		}
	}
	if len(manuals()) != len(all) {
		t.Errorf("there are %d manuals for %d rules", len(manuals()), len(all))
	}
}

func TestARuleFollowsOnlyRules(t *testing.T) {
	all := BuiltIn()
	for _, rule := range all {
		if i := slices.IndexFunc(rule.Follows.Rules, func(id string) bool { return all.Find(id) == nil }); i >= 0 {
			t.Errorf("%s follows %s, which is no rule", rule.ID, rule.Follows.Rules[i])
		}
	}
}

func TestEveryCaseAndCauseInTheSourceIsInAManual(t *testing.T) {
	isListed := map[string]bool{}
	for _, manual := range manuals() {
		for id := range manual.Causes {
			isListed[string(id)] = true
		}
		for name := range manual.Cases {
			isListed[name] = true
		}
	}
	checks, _ := filepath.Glob("../../judge/rules/*.go")
	own, _ := filepath.Glob("refine*.go")
	named := regexp.MustCompile(`(?:Case: |Cause\.ID = |t\.name = |(?:[aA]bout[A-Z]?\w*|gap|differs)\([^"\n]*)"([a-z][a-z-]+)"`)
	found := 0
	for _, name := range append(checks, own...) {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range named.FindAllSubmatch(text, -1) {
			if found++; !isListed[string(match[1])] {
				t.Errorf("%s names %s, which no manual has", name, match[1])
			}
		}
	}
	if found < 80 {
		t.Errorf("the pattern found only %d names", found)
	}
}

func TestEveryVariableOfAManualIsKnown(t *testing.T) {
	r := &model.Record{Party: new(model.Party), Event: new(model.Event)}
	for _, rule := range BuiltIn() {
		for name, own := range rule.Cases {
			f := &Finding{Cited: []*model.Record{r, r}}
			words := &teller{Finding: f, summary: emptySummary(), call: new(calls.Call), name: name, values: make([]string, 5)}
			words.word(rule, own)
			if text := f.Message + f.Expected + f.Observed + f.Lead + f.SideEffect; strings.Contains(text, "$") {
				t.Errorf("%s, %s: %s", rule.ID, name, text)
			}
		}
	}
}

func TestAVariableInTheEvidenceStaysText(t *testing.T) {
	found := &rules.Finding{Case: "duplicate", Subject: "${first.at}$1", Scenario: "$tool"}
	got := BuiltIn().Find("scenario-duplicate").Tell(emptySummary(), found, nil).Message
	if want := "${first.at}$1 has $tool more than once"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
