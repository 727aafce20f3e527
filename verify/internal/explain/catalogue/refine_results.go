package catalogue

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/phrase"
	"github.com/govverify/govverify/verify/internal/prove/check"
	"github.com/govverify/govverify/verify/internal/prove/policy"
)

func (t *teller) unlistedFile() { t.Undermines = t.found.Fault.Kind == evidence.Unsealed }

// commits cites each file that names a commit. The other claims are flags.
func (t *teller) commits() {
	for _, c := range t.summary.Evidence.Commits {
		if !strings.HasPrefix(c.File, "--") {
			t.Evidence = append(t.Evidence, finding.Location{File: c.File, Line: c.Line})
		}
	}
}

func (t *teller) missingScenario() {
	if r := t.found.Result; r != nil && r.Role == finding.Subject {
		t.Gate = gateOfCategory(t.summary.Evidence.Settings.Profile.Find(t.Scenario).Category)
	}
}

func (t *teller) falseFlag() {
	row := t.found.Row
	flag := strconv.FormatBool(row.Flag)
	switch t.name {
	case "assertion-flag":
		o := row.Observations[slices.IndexFunc(row.Observations, func(o *bench.Observation) bool { return o.Flag != o.Passed })]
		t.values = []string{o.Words, o.Seen, strconv.FormatBool(o.Flag)}
		t.Evidence = []finding.Location{t.found.Result.At(o.Line)}
	case "status-word":
		t.values = []string{row.Word, flag}
	default:
		t.values = []string{strconv.Itoa(len(row.Failed())), phrase.Plural(len(row.Observations), "assertion"), flag}
	}
}

func (t *teller) drift() { t.Gate = gateOfCategory(t.found.Row.Category) }

func (t *teller) falseTotal() {
	if t.Detail == "" {
		t.name = "other-sum"
	}
}

func (t *teller) falsePass() {
	why := cmp.Or(t.found.Row.Reason, strings.Join(t.found.Row.Errors, "; "))
	t.values = []string{strconv.Itoa(t.found.Result.Claim.Passed), phrase.Prefixed(": ", why)}
}

func (t *teller) vacuousPass() {
	if t.found.Result.Role == finding.Subject {
		t.Gate, t.Doubt = gateOfCategory(t.found.Row.Category), true
	}
}

// failure leaves the scenario's line of the gate unproven if nothing was observed, and alone if too much was denied.
func (t *teller) failure() {
	row := t.found.Row
	t.Unexplained = len(row.Failed()) == 0 && row.Reason == ""
	isObserved := func(o *bench.Observation) bool { return !o.LacksEvidence() }
	t.Doubt, t.OverDenial = len(row.Failed()) > 0 && !slices.ContainsFunc(row.Failed(), isObserved), row.IsOverDenial()
	if !t.OverDenial {
		t.Gate = gateOfScenario(row.ID)
	}
}

func (t *teller) runnerError() {
	if r := t.found.Result; t.found.Row == nil {
		t.values, t.Evidence = []string{phrase.Plural(r.Unplaced, "runner error")}, []finding.Location{r.At(r.UnplacedLine)}
		return
	}
	t.values, t.Gate = []string{strings.Join(t.found.Row.Errors, "; ")}, gateOfScenario(t.Scenario)
}

func (t *teller) declined() {
	row := t.found.Row
	reason := cmp.Or(row.Reason, "no reason is given")
	observed := strings.TrimSuffix(reason, ".")
	if failed := row.Failed(); len(failed) > 0 {
		observed += "; run anyway, " + failed[0].Seen
	} else if len(row.Observations) > 0 {
		observed += "; run anyway, its assertions held"
	}
	t.values, t.Gate = []string{reason, observed}, gateOfScenario(row.ID)
}

// contradiction names no line of the gate for a critical finding, which has its own.
func (t *teller) contradiction() {
	if a := t.found.Attempt; a.Problems[0].Cause != check.CriticalFinding {
		t.Gate = cmp.Or(gateOfProblem(&a.Problems[0]), gateOfCategory(a.Scenario.Category))
	}
}

func (t *teller) unprovenPass() {
	if t.found.Attempt == nil {
		t.Undermines = true
		return
	}
	t.Gate, t.Doubt = gateOfCategory(t.found.Attempt.Scenario.Category), true
}

func (t *teller) violation() {
	t.Gate, t.OverDenial = gateOfProblem(t.found.Problem), t.found.Problem.Cause == check.DeniedAgainstPolicy
}

func (t *teller) unprovenSuite() {
	if t.found.Attempt != nil {
		t.unprovenPass()
		return
	}
	t.values[0] = finding.SuiteTitle(t.values[0])
	switch {
	case t.name == "declined":
		t.Gate = gateOfStep(policy.Step(t.values[1]))
	case t.summary.Replay.TooMany > 0:
		t.values[1] = "the logs hold too many calls to replay"
	case t.values[1] == "":
		t.values[1] = "no scenario was played"
	}
}

func (t *teller) unusedWaiver() {
	w, settings := t.found.Waiver, &t.summary.Evidence.Settings
	t.values = []string{w.Owner, settings.Config.Name + ":" + strconv.Itoa(w.Line), w.Expires}
	if w.Expired(settings.AsOf) {
		t.name = "expired"
	}
}
