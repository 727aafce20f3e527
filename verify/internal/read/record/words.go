package record

import (
	"fmt"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
)

// foldWord is Fold, except that a number keeps its sign and its point.
func foldWord(word string) string {
	if word == "" || word[0] <= '9' {
		return word
	}
	return Fold(word)
}

// effect reads a record's answer. A word that is not known is never guessed at.
func effect(role model.Role, raw *[model.FieldCount][]byte) (model.Effect, string) {
	if role != model.Decision {
		return meaning(flagWords, "invoked flag", raw[model.Invoked])
	}
	object := raw[model.Verdict]
	if inner := jsonscan.First(object, "allow", "allowed", "effect", "decision"); inner != nil {
		raw[model.Verdict] = inner
		if key := denyingKey(object); key != "" && letsPass(EffectOf(name(inner))) {
			return model.Unknown, fmt.Sprintf("its decision allows, and also denies under %q", key)
		}
	}
	word, problem := meaning(decisionWords, "decision word", raw[model.Verdict])
	flag, flagProblem := meaning(decisionWords, "allowed flag", raw[model.Allowed])
	switch {
	case isRaised(raw[model.Denied]):
		return model.No, ""
	case raw[model.Verdict] == nil:
		return flag, flagProblem
	case word != model.Unknown && flag != model.Unknown && letsPass(word) != letsPass(flag):
		return model.Unknown, "its decision and its allowed flag disagree"
	}
	return word, problem
}

// denyingKey returns the key by which a decision that is an object denies its call, if there is one.
func denyingKey(object []byte) string {
	for _, key := range [...]string{"allowed", "effect", "decision", "deny", "denied"} {
		value := jsonscan.First(object, key)
		if isFlag := strings.HasPrefix(key, "den"); isFlag && isRaised(value) || !isFlag && EffectOf(name(value)) == model.No {
			return key
		}
	}
	return ""
}

func letsPass(e model.Effect) bool { return e == model.Yes || e == model.NoObjection }

// isRaised reports whether a flag of denial is true, or is a list or a text that gives reasons.
func isRaised(flag []byte) bool {
	return !jsonscan.IsEmpty(flag) && flagWords[foldWord(name(flag))] != model.No && name(flag) != "[]" && name(flag) != ""
}

func meaning(known map[string]model.Effect, what string, raw []byte) (model.Effect, string) {
	word := name(raw)
	effect := known[foldWord(word)]
	if effect == model.Unknown && raw != nil {
		return model.Unknown, fmt.Sprintf("the %s %q is unknown; give its meaning under sources, values", what, word)
	}
	return effect, ""
}

// invokedBy stands in for the flag in a receipt that has only a status.
func invokedBy(status string) model.Effect {
	if isCode(strings.TrimSuffix(status, ".0"), '2') {
		return model.Yes
	}
	return statusWords[foldWord(status)]
}

// IsReceiptStatus reports whether a JSON value is a word that a receipt gives as its status.
// A number is not, since any access log has one.
func IsReceiptStatus(raw []byte) bool {
	status := name(raw)
	return status != "" && status[0] > '9' && (invokedBy(status) != model.Unknown || isTrouble(status))
}

// EffectOf returns what a decision means by a word.
func EffectOf(word string) model.Effect { return decisionWords[foldWord(word)] }

// IsDecisionWord reports whether a decision could say this.
func IsDecisionWord(word string) bool { return decisionWords[foldWord(word)] != model.Unknown }

// IsFlag reports whether a word is a plain yes or no.
func IsFlag(word string) bool { return flagWords[foldWord(word)] != model.Unknown }

func isStart(status string) bool {
	return status != "" && slices.Contains(words["started"], Fold(status))
}

// IsRegistration reports whether a program's message says that it has registered a tool.
func IsRegistration(message []byte) bool {
	return strings.Contains(strings.ToLower(name(message)), "regist")
}

var nobody = words["nobody"]

func isAnonymous(actor string) bool {
	return slices.ContainsFunc(nobody, func(word string) bool { return len(word) == len(actor) && strings.EqualFold(word, actor) })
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
