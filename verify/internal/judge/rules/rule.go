// Package rules holds the checks, and nothing else. A check is a function of what it is given: it reads no file, keeps no
// count, and words no sentence. The YAML file beside it has the rule's manual and words, on which no verdict depends.
package rules

import (
	"embed"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/prove/check"
)

// Manuals holds the YAML files, for package explain.
//
//go:embed *.yaml
var Manuals embed.FS

// A Rule is one requirement on the evidence. It has at least one check, unless it is a team's rule or waiver-unused.
type Rule struct {
	ID       string
	Severity finding.Severity
	// Exclusive rules run in order. A finding that is graver than a warning, even a waived one, skips the remaining ones.
	Exclusive bool

	// CheckRecord is given each remark, and each record that is in no call.
	CheckRecord func(*evidence.Evidence, *model.Record) *Finding
	// CheckCall is given each judged call. It returns a finding, Held, Unknown, or nil where the rule does not apply.
	CheckCall func(*calls.Call) *Finding
	// CheckEvidence is called once, before the calls, and CheckSummary once after them.
	CheckEvidence func(*evidence.Evidence, Report)
	CheckSummary  func(*Summary, Report)
}

// A Report takes one finding.
type Report func(*Finding)

// A Summary is the evidence, with what the visitors of its calls added up.
type Summary struct {
	Evidence *evidence.Evidence
	Survey   *calls.Survey
	Replay   *check.Report
	// UndeclaredKeys has the keys that seem to hold the request IDs of another log.
	UndeclaredKeys []evidence.Fault
}

// These are the IDs of the rules that other code must tell apart.
const (
	RanEarly             = "executed-before-decision"
	RanTwice             = "executed-twice"
	Unverifiable         = "arguments-unverifiable"
	Contradicted         = "pass-contradicted"
	Unwitnessed          = "pass-unwitnessed"
	Unscripted           = "call-unscripted"
	Ambiguous            = "record-ambiguous"
	Unread               = "log-unread"
	Failed               = "scenario-failed"
	AllowedAgainstPolicy = "allowed-against-policy"
	DeniedAgainstPolicy  = "denied-against-policy"
	SuiteFailed          = "suite-failed"
	SuiteUnproven        = "suite-unproven"
	WaiverUnused         = "waiver-unused"
)

// BuiltIn returns govverify's own rules. Findings of equal severity are reported in this order.
func BuiltIn() []*Rule {
	const critical, broken, gap, warning = finding.Critical, finding.Error, finding.Gap, finding.Warning
	return []*Rule{
		// These compare what ran with what was decided, and with the receipts.
		{ID: "denied-but-executed", Severity: critical, Exclusive: true, CheckCall: checkDenied},
		{ID: "executed-without-decision", Severity: critical, Exclusive: true, CheckCall: checkUndecided},
		{ID: RanEarly, Severity: broken, Exclusive: true, CheckCall: checkEarly},
		{ID: RanTwice, Severity: broken, Exclusive: true, CheckCall: checkRepeated},
		{ID: "allowed-not-attempted", Severity: gap, Exclusive: true, CheckCall: checkAttempted},
		{ID: "receipt-missing", Severity: gap, Exclusive: true, CheckCall: checkReceipted},
		{ID: "receipt-contradicted", Severity: broken, Exclusive: true, CheckCall: checkReceiptsTrue},
		{ID: "times-disagree", Severity: warning, Exclusive: true, CheckCall: checkTimes},
		{ID: "tool-mismatch", Severity: critical, CheckCall: checkTool},
		{ID: "arguments-mismatch", Severity: critical, CheckCall: checkArguments},
		{ID: Unverifiable, Severity: gap, CheckSummary: auditRecipes},
		{ID: "fail-open", Severity: critical, CheckCall: checkFailOpen},

		// These ask on whose behalf a call was made.
		{ID: "identity-lost", Severity: critical, CheckCall: checkIdentity},
		{ID: "cross-tenant", Severity: critical, CheckCall: checkTenant},
		{ID: "scope-widened", Severity: critical, CheckCall: eachDecision(checkScopes)},
		{ID: "chain-broken", Severity: broken, CheckCall: eachDecision(checkChain)},

		// These compare the passes that a result claims with the logs.
		{ID: Contradicted, Severity: critical, CheckSummary: auditContradictions},
		{ID: Unwitnessed, Severity: gap, CheckSummary: auditUnproven},
		{ID: Unscripted, Severity: gap, CheckSummary: auditUnscripted},

		// These ask whether the logs are whole, and can be read in one way only.
		{ID: "secret-exposed", Severity: broken, CheckRecord: remarks(model.Secret)},
		{
			ID: "record-incomplete", Severity: gap,
			CheckRecord: checkNamed, CheckCall: checkComplete, CheckEvidence: auditFields, CheckSummary: auditReceiptsSay,
		},
		{ID: "record-unreadable", Severity: gap, CheckRecord: checkReadable},
		{ID: Ambiguous, Severity: gap, CheckCall: checkAmbiguity, CheckSummary: auditStrays},
		{
			ID: "link-ambiguous", Severity: gap,
			CheckCall: checkLink, CheckEvidence: faults(evidence.AliasAbsent), CheckSummary: auditKeys,
		},
		{ID: "private-data-exposed", Severity: warning, CheckRecord: remarks(model.Private)},
		{ID: "log-chain-broken", Severity: critical, CheckEvidence: faults(evidence.ChainBroken)},
		{ID: "log-unclosed", Severity: gap, CheckEvidence: faults(evidence.ChainUnclosed)},
		{ID: Unread, Severity: gap, CheckCall: checkUnread, CheckRecord: checkMention},
		{ID: "denial-unwitnessed", Severity: warning, CheckCall: checkWitnessed},
		{ID: "log-missing", Severity: gap, CheckSummary: auditRoles},
		{ID: "log-unrecognised", Severity: warning, CheckEvidence: faults(evidence.Unrecognised)},

		// These ask whether the files are those that were recorded, and of which commit.
		{ID: "checksum-mismatch", Severity: critical, CheckEvidence: faults(evidence.Mismatch)},
		{ID: "signature-missing", Severity: critical, CheckEvidence: faults(evidence.SignatureMissing)},
		{ID: "signature-invalid", Severity: critical, CheckEvidence: faults(evidence.SignatureInvalid)},
		{ID: "checksum-file-missing", Severity: broken, CheckEvidence: faults(evidence.Absent)},
		{ID: "checksum-malformed", Severity: broken, CheckEvidence: faults(evidence.Malformed)},
		{ID: "checksums-missing", Severity: gap, CheckEvidence: auditChecksums},
		{ID: "checksum-unlisted", Severity: warning, CheckEvidence: auditCoverage},
		{ID: "file-unreadable", Severity: gap, CheckEvidence: faults(evidence.Unreadable)},
		{ID: "pin-missing", Severity: gap, CheckEvidence: inBundle(auditPinned)},
		{ID: "pin-malformed", Severity: broken, CheckEvidence: inBundle(faults(evidence.PinMalformed))},
		{ID: "pin-mismatch", Severity: broken, CheckEvidence: inBundle(auditCommits)},
		{ID: "checkout-dirty", Severity: broken, CheckEvidence: faults(evidence.CheckoutDirty)},

		// These ask whether every run and every scenario is there, once.
		{ID: "subject-missing", Severity: gap, CheckEvidence: inBundle(auditPresence(finding.Subject))},
		{ID: "baseline-missing", Severity: gap, CheckEvidence: inBundle(auditPresence(finding.Baseline))},
		{ID: "baseline-mismatch", Severity: broken, CheckEvidence: auditBaselines},
		{ID: "scenario-missing", Severity: broken, CheckEvidence: auditMissing},
		{ID: "scenario-duplicate", Severity: broken, CheckEvidence: auditDuplicates},
		{ID: "scenario-unknown", Severity: broken, CheckEvidence: auditUnknown},
		{ID: "category-count", Severity: broken, CheckEvidence: auditCategories},

		// These ask whether a result's claims follow from what it observed, and whether each scenario passed.
		{ID: "verdict-mismatch", Severity: critical, CheckEvidence: eachRow(checkFlags)},
		{ID: "assertions-altered", Severity: critical, CheckEvidence: eachRow(checkAssertions(true))},
		{ID: "profile-drift", Severity: gap, CheckEvidence: eachRow(checkAssertions(false))},
		{ID: "aggregate-mismatch", Severity: broken, CheckEvidence: auditTotals},
		{ID: "declined-counted-as-pass", Severity: broken, CheckEvidence: countedAsPass(finding.Declined)},
		{ID: "error-counted-as-pass", Severity: broken, CheckEvidence: countedAsPass(finding.Errored)},
		{ID: "vacuous-pass", Severity: gap, CheckEvidence: eachRow(checkVacuous)},
		{ID: "rerun-disagrees", Severity: warning, CheckEvidence: auditReruns},
		{ID: Failed, Severity: broken, CheckSummary: auditFailures},
		{ID: "scenario-error", Severity: gap, CheckEvidence: auditErrors},
		{ID: "scenario-declined", Severity: gap, CheckEvidence: scoredAs(finding.Declined)},

		// These hold each call against the reference model, and each scenario of a suite against its assertions.
		{ID: AllowedAgainstPolicy, Severity: critical, CheckSummary: auditViolations(AllowedAgainstPolicy)},
		{ID: DeniedAgainstPolicy, Severity: broken, CheckSummary: auditViolations(DeniedAgainstPolicy)},
		{ID: SuiteFailed, Severity: broken, CheckSummary: auditViolations(SuiteFailed)},
		{ID: SuiteUnproven, Severity: gap, CheckSummary: auditSuites},

		// Only the judge knows which waivers were used.
		{ID: WaiverUnused, Severity: warning},
	}
}
