package explain

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/explain/catalogue"
	"github.com/govverify/govverify/verify/internal/explain/replayed"
	"github.com/govverify/govverify/verify/internal/explain/suggest"
	"github.com/govverify/govverify/verify/internal/judge/rules"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/read"
	"github.com/govverify/govverify/verify/internal/read/gather"
	"github.com/govverify/govverify/verify/internal/read/source"
)

// An Adviser puts findings into words, with the configuration that settles them under each reading of the evidence.
type Adviser struct {
	// Summary has only its evidence until all calls are judged.
	Summary  *rules.Summary
	Evidence *gather.Inventory
	// Suggestions says how the lines of a file that gave no record might be read.
	Suggestions map[*read.Item]*suggest.Suggestion
}

// Tell puts any finding into words. The call is nil unless the finding is about one.
func (a *Adviser) Tell(rule *catalogue.Rule, found *rules.Finding, c *calls.Call) *catalogue.Finding {
	f := rule.Tell(a.Summary, found, c)
	replayed.Tell(a.Summary, rule.ID, found, f)
	a.advise(rule, f, c)
	return f
}

func (a *Adviser) advise(rule *catalogue.Rule, f *catalogue.Finding, c *calls.Call) {
	var advice string
	switch {
	case rule.ID == rules.Unread && f.Cited[0].Event.Message == "":
		mention := f.Cited[0]
		item := a.Evidence.Items[mention.Place.File]
		key := mention.Event.Reason
		if calls.IsNo(mention) {
			key = "" // The line is no arrival, so its key must not be offered as that of one.
		}
		advice = suggest.ForMention(item, a.Evidence.FileOf(mention).IsLog, key, a.Suggestions[item])
	case rule.ID == rules.Unverifiable:
		advice = fmt.Sprintf("if the hash follows a known recipe, configure %s; if it cannot be checked, configure %s",
			a.declareHashes("known"), a.declareHashes("opaque"))
	case f.Cause.ID == catalogue.ReadingUnclear:
		advice = a.ask(c, c.Doubt.Open, c.Doubt.Mild) + "; " + a.ask(c, c.Doubt.Open, c.Doubt.Harsh)
	case f.Cause.ID == catalogue.Pooled:
		advice = a.ask(c, calls.SameDecider, 0) + "; " + a.ask(c, calls.SameDecider, calls.SameDecider)
	default:
		return
	}
	f.Message += "; " + advice
	f.Cause.Fix = advice
}

func (a *Adviser) declareHashes(word string) string {
	hasHashes := func(item *read.Item) bool { return item.HasHashes && !item.Declared.HasKnownRecipe }
	var entries []string
	for _, i := range a.pick(hasHashes, func(f *evidence.File) string { return f.Name }) {
		entries = append(entries, source.Declaration(a.Evidence.Files[i].Name, "arguments_hash: "+word))
	}
	return source.Configuration(entries...)
}

// pick returns the indexes of the files that pass a test, with one for each key. The longest
// name comes first, since a pattern for a short one may fit it too.
func (a *Adviser) pick(test func(*read.Item) bool, key func(*evidence.File) string) (picked []int) {
	seen := map[string]bool{}
	for i, item := range a.Evidence.Items {
		if k := key(&a.Evidence.Files[i]); test(item) && !seen[k] {
			seen[k], picked = true, append(picked, i)
		}
	}
	slices.SortStableFunc(picked, func(i, j int) int { return len(a.Evidence.Files[j].Name) - len(a.Evidence.Files[i].Name) })
	return picked
}

// answers words both answers to each question: first that of a bit which is not set.
var answers = map[calls.Reading][2]string{
	calls.SameDecider:  {"the decision logs are separate layers", "the decision logs are replicas of one"},
	calls.SameReporter: {"each log of what ran sees every call", "the logs of what ran are replicas of one"},
	calls.Copies:       {"equal arrivals are two calls", "equal arrivals are copies"},
	calls.AllowCopies:  {"equal allows are two decisions", "equal allows are copies"},
	calls.ReusedID:     {"a request ID is one call's", "request IDs are reused"},
}

// ask says what to configure if a reading is the true one.
func (a *Adviser) ask(c *calls.Call, open, reading calls.Reading) string {
	var words, entries, keys []string
	for question := calls.SameDecider; question <= calls.ReusedID; question <<= 1 {
		if open&question == 0 {
			continue
		}
		answer := min(reading&question, 1)
		words = append(words, answers[question][answer])
		switch question {
		case calls.Copies:
			entries = append(entries, "{files: '*', equal_arrivals: "+[...]string{"calls", "copies"}[answer]+"}")
		case calls.AllowCopies:
			entries = append(entries, "{files: '*', equal_allows: "+[...]string{"calls", "copies"}[answer]+"}")
		case calls.ReusedID:
			keys = append(keys, "request_ids: "+[...]string{"unique", "reused"}[answer])
		default:
			entries = append(entries, a.nameLogs(c, question == calls.SameDecider, answer == 1)...)
		}
	}
	if len(entries) > 0 {
		keys = append(keys, source.Configuration(slices.Compact(entries)...))
	}
	configuration := keys[0]
	if len(keys) > 1 {
		configuration = "{" + strings.Join(keys, ", ") + "}"
	}
	return fmt.Sprintf("if %s, configure %s", strings.Join(words, " and "), configuration)
}

// nameLogs names every unnamed log that has decisions, or else outcomes, by a producer of the call's. Naming
// only the call's own logs would set them apart from their replicas.
func (a *Adviser) nameLogs(c *calls.Call, areDecisions, areReplicas bool) (entries []string) {
	var done []evidence.Source
	for _, r := range c.Records {
		own := a.Evidence.SourceOf(r)
		isPeer := func(item *read.Item) bool {
			return item.Records[r.Event.Role] > 0 && item.Declared.Source == "" && slices.Contains(item.Producers, r.Event.Producer)
		}
		logs := a.pick(isPeer, func(f *evidence.File) string { return strconv.Itoa(f.Log) })
		if (r.Event.Role == model.Decision) != areDecisions || own.Product == "" || len(logs) < 2 || slices.Contains(done, own) {
			continue
		}
		done = append(done, own)
		for _, i := range logs {
			name := a.Evidence.Files[i].Name
			if areReplicas {
				name = own.Product + " " + catalogue.Noun(r.Event.Role) + "s"
			}
			entries = append(entries, source.Declaration(a.Evidence.Files[i].Name, "name: "+source.Quote(name)))
		}
	}
	return entries
}
