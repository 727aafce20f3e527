package replayed

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/phrase"
	"github.com/govverify/govverify/verify/internal/prove/check"
)

//go:embed problems.yaml
var problemsFile []byte

type sentences struct{ Text, Expected, Always, Setting string }

// problemWords has the sentences of each case that a problem may have.
var problemWords = sync.OnceValue(func() (byCase map[string]sentences) {
	if err := yaml.Unmarshal(problemsFile, &byCase); err != nil {
		panic(fmt.Sprintf("problems.yaml, which is built in: %v", err))
	}
	return byCase
})

// Describe puts each problem of a replay into words, sets each attempt's script beside the logs, and guesses at the bug
// behind each violation in a suite.
func Describe(report *check.Report) {
	for _, stray := range report.Strays {
		stray.Denial.Fault = &check.Story{Defect: "record-ambiguous.baseline-twin", Message: strayStory(&stray)}
	}
	for _, proofs := range report.Proofs {
		for _, proof := range proofs {
			for _, a := range append([]*check.Attempt{proof.Attempt}, proof.Refutations...) {
				wordProblems(a)
				a.Script = script(a, false)
			}
		}
	}
	for _, suite := range report.Suites {
		for _, a := range suite.Attempts {
			if len(a.Problems) > 0 {
				wordProblems(a)
				a.Script = script(a, true)
				diagnose(a, suite.Seed != nil)
			}
		}
	}
}

func wordProblems(a *check.Attempt) {
	for i := range a.Problems {
		p := &a.Problems[i]
		words := problemWords()[p.Case]
		if p.Naming != nil && p.Naming.Key == "addresses" {
			words = problemWords()["unclear-address"]
		}
		if p.Assertion != nil {
			words.Expected = cmp.Or(words.Always, "$assertion")
		}
		fill := func(sentence string) string { return phrase.Fill(sentence, p.Values, wording{p, a.Scenario}.variable) }
		p.Text, p.Expected, p.Setting = fill(words.Text), fill(words.Expected), fill(words.Setting)
		if p.Doubt != "" {
			p.Text = fmt.Sprintf("it seems that %s, but %s", p.Text, p.Doubt)
		}
		if p.Rival != "" {
			p.Text = fmt.Sprintf("in one attempt %s, and no run ID says whether that is the run of %s", p.Text, p.Rival)
		}
	}
}

// A wording is a problem with its scenario.
type wording struct {
	*check.Problem
	scenario *bench.Scenario
}

// variable returns the text of a variable that is about the logs or the assertion.
func (w wording) variable(name string) string {
	switch name {
	case "call":
		return w.Call.String()
	case "outcome":
		return outcome(w.Call)
	case "reason":
		return w.Call.Decision.Reason
	case "aside":
		return phrase.Aside(w.Call.Decision.Reason)
	case "critical":
		return w.Call.Critical.Message
	case "fault":
		return w.Call.Fault.Message
	case "assertion":
		return w.Assertion.Words
	case "kind":
		return w.Assertion.Kind
	case "reported":
		return strconv.FormatBool(!w.Assertion.WantsReachable())
	case "step":
		return string(w.Rule)
	case "name":
		return cmp.Or(w.Values[1], "nobody")
	case "names":
		return likeliestNames(w.Naming, w.Values[0], w.Values[1])
	case "limitSetting":
		if w.Call.Decision.IsOutage {
			return ""
		}
		return fmt.Sprintf("limit_reasons: [%q]", w.Call.Decision.Reason)
	}
	return w.scripted(name)
}

// scripted returns the text of a variable that is about the scenario's call.
func (w wording) scripted(name string) string {
	wanted := w.scenario.Calls[w.Step]
	switch name {
	case "wanted":
		return describe(wanted)
	case "previous":
		return describe(w.scenario.Calls[w.Step-1])
	case "tool":
		return wanted.Tool
	case "calls":
		return phrase.Plural(w.scenario.CallCount(), "call")
	case "share":
		if wanted.Count == 1 {
			return ""
		}
		return fmt.Sprintf("%s of the %d calls of ", w.Values[0], wanted.Count)
	case "action":
		makesNoCall := func(a bench.Action) bool { return a.Call == nil || a.Call.Count == 0 }
		arguments := slices.DeleteFunc(slices.Clone(w.scenario.Actions), makesNoCall)[w.Step].Arguments
		if len(arguments) > len("{}") {
			return describe(wanted) + " with " + string(arguments)
		}
		return describe(wanted)
	}
	return "$" + name
}

// likeliestNames suggests, for each unknown name, the meaning that it has most often.
func likeliestNames(n *check.Naming, logged, name string) string {
	likeliest := map[string]string{logged: name}
	for p, steps := range n.Steps {
		best := check.Pair{Name: likeliest[p.Logged], Logged: p.Logged}
		if n.Known[p.Logged] == "" && cmp.Or(steps-n.Steps[best], strings.Compare(best.Name, p.Name)) > 0 {
			likeliest[p.Logged] = p.Name
		}
	}
	// A map of strings always has a JSON form, which is YAML too.
	names, _ := json.Marshal(likeliest)
	return fmt.Sprintf("{%s: %s}", n.Key, names)
}
