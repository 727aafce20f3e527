package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/govverify/govverify/verify/finding"
)

// plain makes a text one line of characters that can all be seen.
func plain(s string) string {
	return replaceRunes(strings.ToValidUTF8(s, "\ufffd"), func(r rune) bool { return !unicode.IsGraphic(r) }, func(r rune) string {
		return strings.Trim(strconv.QuoteRuneToASCII(r), "'")
	})
}

func replaceRunes(s string, needs func(rune) bool, with func(rune) string) string {
	if !strings.ContainsFunc(s, needs) {
		return s
	}
	var out strings.Builder
	for _, r := range s {
		if needs(r) {
			out.WriteString(with(r))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func clip(s string, runes int) string {
	if all := []rune(s); len(all) > runes {
		return string(all[:runes-1]) + "…"
	}
	return s
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// totals words the counts of findings.
func totals(t finding.Totals) string {
	var parts []string
	for _, part := range []struct {
		n    int
		text string
	}{
		{t.Critical, fmt.Sprint(t.Critical, " critical")}, {t.Error, plural(t.Error, "error")}, {t.Gap, plural(t.Gap, "gap")},
		{t.Warning, plural(t.Warning, "warning")}, {t.Waived, fmt.Sprint(t.Waived, " waived")},
	} {
		if part.n > 0 {
			parts = append(parts, part.text)
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "no findings")
}

// A field is a label and its text.
type field struct{ Name, Value string }

// cardFields lists the ten fields of a card.
func cardFields(c finding.Card, commit string) []field {
	scenario := c.Scenario
	if scenario == "" && c.Tool != "" {
		scenario = "none; tool " + c.Tool + prefixed(", agent ", c.Agent)
	}
	evidence := locations(c.Evidence)
	if c.RequestID != "" {
		evidence = append(evidence, "request "+c.RequestID+prefixed(" of run ", c.RunID))
	}
	if commit != "" {
		evidence = append(evidence, fmt.Sprintf("commit %.7s", commit))
	}
	return []field{
		{"Scenario", cmp.Or(scenario, "none")}, {"Status", c.Status}, {"Expected", c.Expected}, {"Observed", c.Observed}, {"Side effect", c.SideEffect},
		{"Root cause", c.RootCause}, {"Fix owner", c.FixOwner}, {"Fix", c.Fix}, {"Retest", c.Retest}, {"Evidence", cmp.Or(strings.Join(evidence, ", "), "none: it is what is missing")},
	}
}

func prefixed(prefix, s string) string {
	if s == "" {
		return ""
	}
	return prefix + s
}

func locations(list []finding.Location) (all []string) {
	for _, l := range list {
		all = append(all, l.String())
	}
	return all
}

// stepText tells one step of a timeline, and marks what disagrees with the decision.
func stepText(s finding.Step) string {
	text := s.Event
	for _, f := range []field{{"tool", s.Tool}, {"actor", s.Actor}, {"tenant", s.Tenant}} {
		text += prefixed("; "+f.Name+" ", f.Value)
	}
	return text
}

func differs(s finding.Step) string { return prefixed("differs: ", strings.Join(s.Differs, ", ")) }

// priority orders the indexes of cards: the first of each rule, and then the next worst.
func priority(cards []finding.Card) []int {
	var firsts, others []int
	seen := map[string]bool{}
	for i, c := range cards {
		if seen[c.Rule] {
			others = append(others, i)
		} else {
			seen[c.Rule], firsts = true, append(firsts, i)
		}
	}
	return append(firsts, others...)
}

// leading returns the n cards of the highest priority, in their own order.
func leading(cards []finding.Card, n int) (chosen []finding.Card) {
	for _, i := range slices.Sorted(slices.Values(priority(cards)[:min(n, len(cards))])) {
		chosen = append(chosen, cards[i])
	}
	return chosen
}

// A broken rule comes with its listed findings, the worst first.
type brokenRule struct {
	finding.RuleStatus
	Severity finding.Severity
	Findings []finding.Finding
}

func brokenRules(r *finding.Report) (broken []brokenRule) {
	for _, f := range r.Findings {
		i := slices.IndexFunc(broken, func(b brokenRule) bool { return b.ID == f.Rule })
		if i < 0 {
			i, broken = len(broken), append(broken, brokenRule{RuleStatus: finding.RuleStatus{ID: f.Rule}, Severity: f.Severity})
		}
		broken[i].Findings = append(broken[i].Findings, f)
	}
	for _, status := range r.Rules {
		if i := slices.IndexFunc(broken, func(b brokenRule) bool { return b.ID == status.ID }); i >= 0 {
			broken[i].RuleStatus = status
		}
	}
	return broken
}

// unevaluated lists, for each reason, the rules that were not or not wholly evaluated.
func unevaluated(r *finding.Report) (groups []field) {
	var ids [][]string
	for _, status := range r.Rules {
		if status.Reason == "" {
			continue
		}
		i := slices.IndexFunc(groups, func(g field) bool { return g.Value == status.Reason })
		if i < 0 {
			i, groups, ids = len(groups), append(groups, field{Value: status.Reason}), append(ids, nil)
		}
		if status.Status != finding.NotEvaluated {
			status.ID += " (in part)"
		}
		ids[i] = append(ids[i], status.ID)
	}
	for i, list := range ids {
		if len(list) > 6 {
			list = append(list[:4], fmt.Sprintf("%d more", len(list)-4))
		}
		groups[i].Name = strings.Join(list, ", ")
	}
	return groups
}

func provenance(r *finding.Report) []field {
	p := r.Provenance
	sealed := ""
	if p.Sealed || p.Signature != "none" {
		sealed = map[bool]string{true: "sealed", false: "not sealed"}[p.Sealed] + "; signature " + p.Signature + prefixed(", by ", p.Signer)
	}
	return slices.DeleteFunc([]field{
		{"Commit", p.Commit}, {"Runner", p.Runner}, {"System", p.SystemVersion}, {"Python", p.Python},
		{"Policy", strings.Join(slices.Concat(p.PolicyVersions, p.PolicyHashes), ", ")}, {"Config", prefixed("sha256:", p.ConfigSHA256)}, {"Seal", sealed},
		{"Logs", traffic(r)},
	}, func(f field) bool { return f.Value == "" })
}

func traffic(r *finding.Report) string {
	var files, read, ignored, unreadable int
	for _, input := range r.Inputs {
		if log := input.Log; log != nil {
			files, read, ignored, unreadable = files+1, read+log.Read, ignored+log.Ignored, unreadable+log.Unreadable
		}
	}
	if files == 0 {
		return ""
	}
	return fmt.Sprintf("%s judged, of which %d ran and %d were blocked; in %s, %s read, %d ignored and %d unreadable",
		plural(r.Traffic.Judged, "request"), r.Traffic.Executed, r.Traffic.Blocked, plural(files, "file"), plural(read, "line"), ignored, unreadable)
}

func waiverText(w finding.Waiver) string {
	what := strings.Join(strings.Fields(w.Rule+" "+w.Scenario+" "+w.Fingerprint), ", ")
	return fmt.Sprintf("%s: %s accepted by %s until %s (%s)", what, plural(w.Findings, "finding"), w.Owner, w.Expires, w.Reason)
}
