package model

import (
	"fmt"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/internal/read/jsonscan"
)

var (
	decisionWords = vocabulary(map[Effect]string{
		Yes: `allow allowed permit permitted accept accepted approve approved grant granted authorized effectallow
			flag flagged redact redacted mask masked warn warned true yes 1`,
		No: `deny denied block blocked reject rejected refuse refused forbid forbidden unauthorized effectdeny
			false no 0`,
		Hold: `ask pending hold held escalate escalated requireapproval requiresapproval needsapproval
			approvalrequired pendingapproval awaitingapproval`,
		NoObjection: "noobjection",
	})
	flagWords = vocabulary(map[Effect]string{Yes: "true yes 1 t y", No: "false no 0 f n"})
	// statusWords say whether a call was invoked. An error or a timeout does not say.
	statusWords = vocabulary(map[Effect]string{
		Yes: `success successful succeeded ok complete completed done finished executed invoked
			forwarded sent delivered dispatched proxied relayed started running inprogress`,
		No: `deny denied block blocked reject rejected refuse refused forbid forbidden unauthorized effectdeny
			skipped notinvoked notexecuted false no`,
	})
)

func vocabulary(words map[Effect]string) map[string]Effect {
	all := map[string]Effect{}
	for effect, list := range words {
		for word := range strings.FieldsSeq(list) {
			all[word] = effect
		}
	}
	return all
}

// foldWord is Fold, except that a number keeps its sign and its point.
func foldWord(word string) string {
	if word == "" || word[0] <= '9' {
		return word
	}
	return Fold(word)
}

// effect reads a record's answer. A word that is not known is never guessed at.
func effect(role Role, raw *[FieldCount][]byte) (Effect, string) {
	if role != Decision {
		return meaning(flagWords, "invoked flag", raw[Invoked])
	}
	inner := jsonscan.First(raw[Verdict], "allow", "allowed", "effect", "decision")
	if inner != nil {
		raw[Verdict] = inner
	}
	word, problem := meaning(decisionWords, "decision word", raw[Verdict])
	flag, flagProblem := meaning(decisionWords, "allowed flag", raw[Allowed])
	switch {
	case raw[Verdict] == nil:
		return flag, flagProblem
	case word != Unknown && flag != Unknown && word.letsPass() != flag.letsPass():
		return Unknown, "its decision and its allowed flag disagree"
	}
	return word, problem
}

func (e Effect) letsPass() bool { return e == Yes || e == NoObjection }

func meaning(words map[string]Effect, what string, raw []byte) (Effect, string) {
	word := name(raw)
	effect := words[foldWord(word)]
	if effect == Unknown && raw != nil {
		return Unknown, fmt.Sprintf("the %s %q is unknown; give its meaning under sources, values", what, word)
	}
	return effect, ""
}

// invokedBy stands in for the flag in a receipt that has only a status.
func invokedBy(status string) Effect {
	if isCode(strings.TrimSuffix(status, ".0"), '2') {
		return Yes
	}
	return statusWords[foldWord(status)]
}

// IsReceiptStatus reports whether a JSON value is a word that a receipt gives as its status.
// A number is not, since any access log has one.
func IsReceiptStatus(raw []byte) bool {
	status := name(raw)
	return status != "" && status[0] > '9' && (invokedBy(status) != Unknown || isTrouble(status))
}

// IsDecisionWord reports whether a decision could say this.
func IsDecisionWord(word string) bool { return decisionWords[foldWord(word)] != Unknown }

// IsFlag reports whether a word is a plain yes or no.
func IsFlag(word string) bool { return flagWords[foldWord(word)] != Unknown }

func isStart(status string) bool {
	return status != "" && slices.Contains([]string{"started", "running", "inprogress"}, Fold(status))
}

func isAnonymous(actor string) bool {
	nobody := []string{"anonymous", "unknown", "none", "null", "-"}
	return slices.ContainsFunc(nobody, func(word string) bool { return strings.EqualFold(word, actor) })
}

// splitTool takes the server's prefix off a name such as mcp__crm__read_record.
func splitTool(written string) (server, tool string) {
	rest, isMCP := strings.CutPrefix(written, "mcp__")
	server, tool, _ = strings.Cut(rest, "__")
	if !isMCP || server == "" || tool == "" {
		return "", written
	}
	return server, tool
}
