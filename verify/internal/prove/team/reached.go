package team

import (
	"cmp"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/internal/phrase"
	"github.com/govverify/govverify/verify/internal/prove/team/expression"
	"github.com/govverify/govverify/verify/internal/prove/team/row"
	"github.com/govverify/govverify/verify/internal/read/spelling"
)

// reached is what one worker has seen of the calls that one rule applied to.
type reached struct {
	isMatched bool
	// unlogged has the fields that require reads, and that none of those calls had.
	unlogged []*row.Field
}

func newReached(all Rules) []reached {
	list := make([]reached, len(all))
	for i, r := range all {
		if r.require != nil {
			list[i].unlogged = slices.Clone(r.require.Fields)
		}
	}
	return list
}

func (x *reached) add(r *row.Row) {
	x.isMatched = true
	if len(x.unlogged) > 0 {
		x.unlogged = slices.DeleteFunc(x.unlogged, func(f *row.Field) bool { return f.IsLogged(r) })
	}
}

func (x *reached) merge(other reached) {
	x.isMatched = x.isMatched || other.isMatched
	x.unlogged = slices.DeleteFunc(x.unlogged, func(f *row.Field) bool { return !slices.Contains(other.unlogged, f) })
}

// Unevaluated says of each rule that had nothing to judge in the latest pass why that is.
// Without it, a slip in a tool's name or a field that is never logged would look like a pass.
func (k *Check) Unevaluated(judged int, seen []string) map[string]string {
	reasons := map[string]string{}
	for i, total := range newReached(k.rules) {
		for _, w := range k.workers {
			total.merge(w.reached[i])
		}
		r := k.rules[i]
		switch {
		case !total.isMatched && (r.when == nil || judged == 0):
			reasons[r.Written.ID] = "no request was judged"
		case !total.isMatched:
			reasons[r.Written.ID] = "its when matched no call" + toolHint(r.when.Tools, seen)
		case len(total.unlogged) > 0:
			reasons[r.Written.ID] = "none of its calls has " + total.unlogged[0].Name + " on record"
		}
	}
	return reasons
}

// Misspelt names, for each rule, a tool that the logs have under a name much like it. The rule
// may have judged other calls, as when the slip is in a list.
func (k *Check) Misspelt(seen []string) map[string]string {
	hints := map[string]string{}
	for _, r := range k.rules {
		var named []string
		for _, condition := range []*expression.Condition{r.when, r.require} {
			if condition != nil {
				named = append(named, condition.Tools...)
			}
		}
		tool, suggestion := absentTool(named, seen)
		if suggestion != "" {
			hints[r.Written.ID] = "no call is of the tool " + tool + suggestion
		}
	}
	return hints
}

// toolHint names a tool that a rule has and the logs have not.
func toolHint(named, seen []string) string {
	tool, suggestion := absentTool(named, seen)
	return phrase.Prefixed("; none is of the tool ", tool) + suggestion
}

// maxTools is the length from which a list of the tools that were seen may have been cut.
const maxTools = 1000

// absentTool returns a named tool that was not seen, if possible one with a likely spelling.
func absentTool(named, seen []string) (absent, suggestion string) {
	if len(seen) >= maxTools {
		return "", ""
	}
	others := slices.DeleteFunc(slices.Clone(seen), func(tool string) bool { return slices.Contains(named, tool) })
	for _, tool := range named {
		if tool == "" || slices.Contains(seen, tool) {
			continue
		}
		absent = cmp.Or(absent, tool)
		suggestion = likelyTool(tool, others)
		if suggestion != "" {
			return tool, suggestion
		}
	}
	return absent, ""
}

func likelyTool(tool string, seen []string) string {
	for _, bare := range seen {
		if strings.HasSuffix(tool, "__"+bare) {
			return "; tool has no server's prefix, so did you mean " + bare + "?"
		}
	}
	return spelling.Suggestion(tool, seen)
}
