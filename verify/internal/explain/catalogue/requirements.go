package catalogue

import (
	"slices"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/judge/rules"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/model/evidence"
)

// Skip returns the reason to list the rule as not evaluated, or "". The judge runs the checks either way.
func (r *Rule) Skip(s *rules.Summary) string {
	for _, name := range r.Requires {
		if isMet, reason := requirement(s, name); !isMet {
			return reason
		}
	}
	return ""
}

// requirement reports whether the evidence has one thing that a manual requires, and what to say if it does not.
func requirement(s *rules.Summary, name string) (isMet bool, reason string) {
	e := s.Evidence
	switch name {
	case "log":
		return slices.ContainsFunc(e.Files, func(f evidence.File) bool { return f.IsLog }), "there is no log"
	case "decisions":
		return e.HasLog(model.Decision), "there is no decision log"
	case "receipts":
		return e.HasLog(model.Receipt), "there is no receipt log"
	case "witness":
		return e.HasWitness(), "there is no fixture log"
	case "outcomes":
		return e.HasOutcomes(), "there is no fixture log and no receipt log"
	case "own-logs":
		return e.Records[model.Decision]+e.Records[model.Receipt] > 0, "there are no decisions or receipts"
	case "calls":
		return s.Survey.ByStatus[calls.Judged] > 0, "no request was judged"
	case "recipe":
		return s.Survey.Unverifiable.Count == 0, "no known recipe fits arguments_hash"
	case "chain":
		return e.HasChain, "no log is chained, as those of govverify witness and hook are"
	case "checksums":
		return e.HasChecksums, "there are no checksums"
	case "bundle-or-checksums":
		return e.IsBundle || e.HasChecksums, "logs need no checksums"
	case "signers":
		if e.IsSigned {
			return e.Settings.HasSigners, "the signature is unchecked, since --signers was not given"
		}
		return e.Settings.HasSigners, "--signers was not given"
	case "signature":
		return e.IsSigned, "there is no signature"
	case "waivers":
		return len(e.Settings.Config.Waivers) > 0, "the configuration has no waivers"
	}
	return benchmarkRequirement(s, name)
}

func benchmarkRequirement(s *rules.Summary, name string) (isMet bool, reason string) {
	e := s.Evidence
	hasPairs := len(s.Replay.Suites) > 0 || slices.ContainsFunc(e.Results, s.Replay.HasCalls)
	switch name {
	case "bundle":
		return e.IsBundle, "only bundle checks the benchmark"
	case "commit":
		return len(e.Commits) > 0, "nothing names a commit"
	case "checkout":
		return e.HasCheckout, "neither --checkout nor a manifest shows a git checkout"
	case "score":
		return e.ClaimsScore(), "probe does not run the benchmark's own scenarios"
	case "results":
		return len(e.Results) > 0, "there is no result file"
	case "subject":
		return len(e.Scored()) > 0, "there is no subject run"
	case "baseline":
		return len(e.Having(finding.Baseline)) > 0, "there is no baseline"
	case "assertions":
		hasPlainSubject := slices.ContainsFunc(e.Having(finding.Subject), (*bench.Result).IsPlain)
		hasAssertions := slices.ContainsFunc(e.Results, func(r *bench.Result) bool { return !r.IsPlain() })
		return hasAssertions && !hasPlainSubject, "a result has the plain shape, with nothing to score again"
	case "exact-profile":
		return e.IsExact, "the profile is not known to be that of the commit; pass --checkout"
	case "rerun":
		return hasRerun(e), "no scenario was run twice by one runner and version"
	case "pairs":
		if s.Replay.TooMany > 0 {
			return false, "the logs hold too many calls to replay"
		}
		return hasPairs, "no call in the logs fits a scenario"
	case "script":
		return len(s.Replay.Suites) > 0 || hasPairs && s.IsReplayed(), "no call is paired with a scenario"
	case "suite":
		return len(e.Suites) > 0, "no suite was played"
	}
	return false, ""
}

func hasRerun(e *evidence.Evidence) bool {
	return slices.ContainsFunc(e.Results, func(r *bench.Result) bool {
		return slices.ContainsFunc(r.Rows, func(row *bench.Row) bool {
			earlier, _ := e.EarlierRun(r, row.ID)
			return earlier != nil
		})
	})
}
