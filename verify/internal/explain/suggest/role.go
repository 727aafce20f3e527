package suggest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/phrase"
	"github.com/govverify/govverify/verify/internal/read/record"
)

// The names of the keys that give an answer, the likeliest first.
const (
	invokedNames  = "invoked executed ran forwarded proxied dispatched sent"
	decisionNames = "decision verdict effect allowed allow permitted permit authorized granted disposition"
	// A flag under one of these is true of a call that did not pass.
	stoppedNames = "blocked block dropped stopped"
	deniedNames  = "denied deny rejected refused forbidden"
	statusNames  = "status statuscode outcome result state code action"
)

// maxWords is how many different values an answer may have.
const maxWords = 12

// guessedWords are not read without a mapping, and are plain enough to suggest one.
var guessedWords = map[bool]string{
	true:  "ok okay pass passed go yep y a success sent forwarded executed",
	false: "nope fail failed stop drop dropped n d held blocked skipped",
}

// A reading is a role, and the column that gives its answer.
type reading struct {
	role   model.Role
	field  model.Field
	answer *column
	// words gives the meaning, as YAML, of each value that needs one.
	words map[string]string
	// reason says what suggests the role.
	reason string
}

// findRole never concludes from the overlap alone that a log is harmless: one that names
// every denied call may be the tool's log of a gateway that stops nothing.
func (g *guess) findRole() reading {
	s, named := g.sample, g.overlap.tally(g.ids)
	isAnswer := func(c *column) bool { return c != g.ids && len(c.distinct()) <= maxWords }
	areWords := func(c *column) bool { return isAnswer(c) && c.all(record.IsDecisionWord) }
	invoked := s.named(invokedNames, func(c *column) bool { return c.all(record.IsFlag) || isAnswer(c) && c.all(isWord) })
	verdict := s.named(decisionNames, isAnswer)
	// Under any name, a key whose words both allow and deny gives decisions, if no other log has them.
	isVerdict := func(c *column) bool { return areWords(c) && !c.all(record.IsFlag) && len(c.distinct()) > 1 }
	if at := slices.IndexFunc(s.columns, isVerdict); verdict == nil && at >= 0 && !g.overlap.hasDecisions() {
		verdict = s.columns[at]
	}
	areFlags := func(c *column) bool { return isAnswer(c) && c.all(record.IsFlag) }
	stopped := s.named(stoppedNames+" "+deniedNames, areFlags)
	status := s.named(statusNames, isAnswer)
	calls := fmt.Sprintf("it names %s and %d denied", phrase.Plural(named.allowed, "allowed call"), named.denied)
	switch {
	case invoked != nil:
		return g.receiptBy(invoked)
	case verdict != nil && (areWords(verdict) || !g.overlap.sparesDenials(named)):
		return g.decisionBy(verdict)
	case stopped != nil:
		return g.stoppedBy(stopped)
	case g.overlap.sparesDenials(named):
		return reading{role: model.Arrival, reason: calls}
	case status == nil:
	case areWords(status) && !status.all(record.IsFlag) || !g.overlap.hasDecisions() && g.separates(status):
		return g.decisionBy(status)
	case g.separates(status) || status.all(isReceiptStatus):
		return g.receiptBy(status)
	}
	if named.allowed+named.denied == 0 {
		return reading{role: model.Arrival, reason: "no key says what was decided or whether a call ran"}
	}
	return reading{role: model.Arrival, reason: calls + ", and no key says that any was stopped"}
}

func says(c *column, what string) string { return c.path + " says " + what }

func isWord(value string) bool { return !strings.ContainsAny(value, "0123456789 ") }

// isRaised reports whether a flag is true, yes or 1.
func isRaised(flag string) bool { return strings.IndexAny(flag, "tTyY1") == 0 }

func isReceiptStatus(value string) bool { return record.IsReceiptStatus([]byte(value)) }

func (g *guess) decisionBy(c *column) reading {
	r := reading{role: model.Decision, field: model.Verdict, answer: c, reason: says(c, "what was decided")}
	r.words = g.meanings(c, record.IsDecisionWord, map[bool]string{true: "allow", false: "deny"})
	return r
}

func (g *guess) receiptBy(c *column) reading {
	r := reading{role: model.Receipt, field: model.Status, answer: c, reason: says(c, "what became of a call")}
	if c.all(record.IsFlag) || !c.all(isReceiptStatus) {
		r.field = model.Invoked
		r.words = g.meanings(c, record.IsFlag, map[bool]string{true: "true", false: "false"})
	}
	return r
}

// stoppedBy reads a flag that is true of a call that did not pass. Whatever stops calls is no witness of them.
func (g *guess) stoppedBy(c *column) reading {
	r := reading{role: model.Decision, field: model.Verdict, answer: c, reason: says(c, "what was decided")}
	spelled := map[bool]string{true: "allow", false: "deny"}
	if c.rank(stoppedNames) >= 0 && g.overlap.hasDecisions() {
		r = reading{role: model.Receipt, field: model.Invoked, answer: c, reason: says(c, "what became of a call")}
		spelled = map[bool]string{true: "true", false: "false"}
	}
	isNegated := strings.HasSuffix(record.Fold(c.key), "not"+lastWord(c.key))
	r.words = map[string]string{}
	for _, value := range c.distinct() {
		r.words[value] = spelled[isRaised(value) == isNegated]
	}
	return r
}

// meanings explains the values that are not known words. One that nothing explains means null, and so
// becomes a gap and not a guess.
func (g *guess) meanings(c *column, isKnown func(string) bool, spelled map[bool]string) map[string]string {
	words := map[string]string{}
	for _, value := range slices.DeleteFunc(c.distinct(), isKnown) {
		passed, stopped := g.outcomes(c, value)
		isAmong := func(passes bool) bool {
			return slices.Contains(strings.Fields(guessedWords[passes]), strings.ToLower(value))
		}
		switch {
		case isAmong(true) || isAmong(false):
			words[value] = spelled[isAmong(true)]
		case passed != stopped && g.separates(c):
			words[value] = spelled[passed > stopped]
		default:
			words[value] = "null"
		}
	}
	return words
}

// outcomes counts the rows with some value by what the other logs say of their calls: what was
// decided or, where there is no decision log, whether they ran.
func (g *guess) outcomes(c *column, value string) (passed, stopped int) {
	for row, id := range g.ids.values {
		known := g.overlap.of(id)
		switch {
		case id == "" || c.values[row] != value:
		case known.isAllowed || known.ran && !g.overlap.hasDecisions():
			passed++
		case known.isDenied || !g.overlap.hasDecisions():
			stopped++
		}
	}
	return passed, stopped
}

// separates reports whether some of a column's values go mostly with calls that passed, and some with the others.
func (g *guess) separates(c *column) bool {
	var passes, stops bool
	for _, value := range c.distinct() {
		passed, stopped := g.outcomes(c, value)
		passes, stops = passes || passed > stopped, stops || stopped > passed
	}
	return passes && stops
}
