package rules

// A Scope is what two findings must have in common for one to follow from the other.
type Scope int

// The scopes.
const (
	SameCall Scope = iota
	SameScenario
	SameFile
	SameEvidence
)

// A Consequence says that a rule's finding needs no cause of its own where one of
// some other rules is broken as well. It then belongs to that rule's defect.
//
// A cause must have been judged by then. The checks of the evidence come first,
// then those of the calls and last those of the summary, each in the catalogue's
// order. Only SameCall has causes that are found on calls.
type Consequence struct {
	Scope Scope
	// Causes has the IDs of the other rules, the likeliest first.
	Causes []string
}

// consequences is by the ID of the rule that follows.
var consequences = map[string][]Consequence{
	// The policy refused the crossing or was never asked, so the fault is that the call ran.
	"cross-tenant": {{SameCall, []string{"denied-but-executed", "executed-without-decision", "fail-open"}}},
	// A runner that crashes abandons the call that it was making.
	"allowed-not-attempted": {{SameScenario, []string{"scenario-missing", "scenario-error"}}},
	"category-count":        {{SameFile, []string{"scenario-missing", "scenario-duplicate", "scenario-unknown"}}},
	"verdict-mismatch":      {{SameFile, []string{"checksum-mismatch"}}},
	"assertions-altered":    {{SameFile, []string{"checksum-mismatch"}}},
	"aggregate-mismatch": {
		{SameFile, []string{"checksum-mismatch", "verdict-mismatch", "scenario-missing", "scenario-duplicate"}},
	},
	"record-unreadable": {{SameFile, []string{"file-unreadable"}}},
}

// Consequences returns the cases in which the rule's findings follow from another's.
func (r *Rule) Consequences() []Consequence { return consequences[r.ID] }

// DefectOf returns the ID of the defect that a finding is the root of.
func (r *Rule) DefectOf(f *Finding) string {
	if f.Cause.ID == "" || string(f.Cause.ID) == r.ID {
		return r.ID
	}
	return r.ID + "." + string(f.Cause.ID)
}
