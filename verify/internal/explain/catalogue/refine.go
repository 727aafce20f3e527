package catalogue

import "github.com/govverify/govverify/verify/internal/judge/rules"

// refinements has the rules whose findings need more than their manual's words: a guess at the cause, a value that the
// check had no use for, or a line of the gate that depends on the scenario.
var refinements = map[string]func(*teller){
	"denied-but-executed":   (*teller).bypass,
	"allowed-not-attempted": (*teller).vanishedCall,
	"receipt-contradicted":  (*teller).falseReceipt,
	"arguments-mismatch":    (*teller).otherArguments,
	rules.Unverifiable:      (*teller).unknownRecipe,
	"fail-open":             (*teller).failOpen,
	"identity-lost":         (*teller).lostIdentity,
	"scope-widened":         (*teller).widenedScope,
	"record-incomplete":     (*teller).incompleteRecord,
	"record-unreadable":     (*teller).leaveToolOut,
	rules.Ambiguous:         (*teller).ambiguity,
	"link-ambiguous":        (*teller).doubtedLink,
	rules.Unread:            (*teller).unreadLine,
	"log-missing":           (*teller).missingLog,

	"checksum-unlisted":        (*teller).unlistedFile,
	"pin-mismatch":             (*teller).commits,
	"scenario-missing":         (*teller).missingScenario,
	"verdict-mismatch":         (*teller).falseFlag,
	"profile-drift":            (*teller).drift,
	"aggregate-mismatch":       (*teller).falseTotal,
	"declined-counted-as-pass": (*teller).falsePass,
	"error-counted-as-pass":    (*teller).falsePass,
	"vacuous-pass":             (*teller).vacuousPass,
	rules.Failed:               (*teller).failure,
	"scenario-error":           (*teller).runnerError,
	"scenario-declined":        (*teller).declined,
	rules.Contradicted:         (*teller).contradiction,
	rules.Unwitnessed:          (*teller).unprovenPass,
	rules.AllowedAgainstPolicy: (*teller).violation,
	rules.DeniedAgainstPolicy:  (*teller).violation,
	rules.SuiteFailed:          (*teller).violation,
	rules.SuiteUnproven:        (*teller).unprovenSuite,
	rules.WaiverUnused:         (*teller).unusedWaiver,
}
