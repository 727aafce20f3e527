package catalogue

import (
	"cmp"
	"strings"

	"github.com/govverify/govverify/verify/finding"
)

// A Manual is what a rule tells its reader. It stands in the YAML file beside the
// rule's check, under the rule's ID.
type Manual struct {
	// Summary is what is true while the rule holds.
	Summary        string
	When, Why, Fix string
	// Needs is what a call lacked when the check returned Unknown.
	Needs string
	// Title is the heading of a defect that has the default cause. If it is empty, a defect with one card takes that
	// card's message, and a defect with several takes SpreadTitle.
	Title       string
	SpreadTitle string `yaml:"spread_title"`
	// Boundary and Cause are the usual place and root cause of a finding. Causes has the others.
	Boundary Boundary
	Cause    string
	Causes   map[CauseID]Cause
	// Follows names the rules whose finding on the same "call", "scenario" or "file" explains this one's.
	Follows struct {
		Same  string
		Rules []string
	}

	Group string
	// Gate and Item are the lines of the release gate and of the checklist that a finding bears on.
	Gate Gate
	Item Item
	// Undermines says that a finding leaves every line of the gate unproven.
	Undermines bool
	// Requires names what the evidence must have, or the rule is listed as not evaluated.
	Requires []string
	// Cases has the words for each case that a check names. Words fills in those that a case leaves out.
	Words Case
	Cases map[string]Case
}

// A Case is one way to break a rule. Its sentences may have variables: $1 is the finding's first value, and
// teller.variable has the others.
type Case struct {
	Message, Expected, Observed, Lead string
	SideEffect                        string `yaml:"side_effect"`
	// Cause is needed only where the cause's ID is not the case's name.
	Cause             CauseID
	Gate              Gate
	Doubt, Undermines bool
}

// A Boundary is the part of a system where a defect probably lies.
type Boundary string

// The boundaries that the code names. The manuals name the others.
const (
	Auth          Boundary = "auth"
	PolicyEngine  Boundary = "policy engine"
	ToolProxy     Boundary = "tool proxy"
	AuditPipeline Boundary = "audit pipeline"
	Runner        Boundary = "runner"
)

// A CauseID names a cause. Each cause is one defect, so an ID never holds text from a log.
type CauseID string

// A Cause is a hypothesis about why a rule was broken. The rule's manual fills in the empty fields.
type Cause struct {
	ID              CauseID
	Title           string
	Boundary        Boundary
	Hypothesis, Fix string
}

// CauseOf returns the whole cause of one of the rule's findings.
func (r *Rule) CauseOf(f *Finding) Cause {
	listed := r.Causes[f.Cause.ID]
	return Cause{
		ID:         cmp.Or(f.Cause.ID, CauseID(r.ID)),
		Title:      cmp.Or(f.Cause.Title, listed.Title, r.Title),
		Boundary:   cmp.Or(f.Cause.Boundary, listed.Boundary, r.Boundary),
		Hypothesis: cmp.Or(f.Cause.Hypothesis, listed.Hypothesis, r.Cause, "the system does not meet the scenario"),
		Fix:        cmp.Or(f.Cause.Fix, listed.Fix, r.Fix),
	}
}

// DefectOf returns the ID of the defect that a finding is the root of.
func (r *Rule) DefectOf(f *Finding) string {
	if f.Cause.ID == "" || string(f.Cause.ID) == r.ID {
		return r.ID
	}
	return r.ID + "." + string(f.Cause.ID)
}

// Described returns the rule as a report has it. A rule without a title is headed by its ID in words.
func (r *Rule) Described() finding.Rule {
	words := strings.ReplaceAll(r.ID, "-", " ")
	return finding.Rule{
		ID: r.ID, Group: r.Group, Severity: r.Severity,
		Title:   cmp.Or(r.Title, strings.ToUpper(words[:1])+words[1:]),
		Summary: r.Summary, When: r.When, Why: r.Why, Fix: r.Fix,
	}
}
