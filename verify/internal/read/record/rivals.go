package record

import (
	"bytes"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/internal/model"
)

// Belies reports whether a status says that a call was stopped which a decision allows, or that
// one ran which a receipt says did not.
func Belies(status []byte, r *model.Record) bool {
	word := name(status)
	if word == "" || word[0] <= '9' {
		return false // A number is the status of the request, whatever became of the call.
	}
	isUnsent := r.Event.Role == model.Receipt && r.Event.Effect == model.No
	return r.IsAllow() && isRefusal(word) || isUnsent && invokedBy(word) == model.Yes
}

// isRefusal knows a word that denies a call wherever it stands, as "false" does not.
func isRefusal(word string) bool { return EffectOf(word) == model.No && !IsFlag(word) }

// MayBeOne reports whether two JSON values may name one tool, user or tenant. Either may be the other with a prefix,
// or an object that holds the other. One may be a title in words, and a user or a tenant may go by names of other forms.
func MayBeOne(field model.Field, a, b []byte) bool {
	if len(a) < len(b) {
		a, b = b, a
	}
	x, y := name(a), name(b)
	if x == y || x == "" || y == "" || a[0] == '{' && bytes.Contains(a, b) {
		return true
	}
	isTitle := strings.Contains(x, " ") != strings.Contains(y, " ")
	if isTitle || field != model.Tool && (formOf(x) != formOf(y) || isAnonymous(x) || isAnonymous(y)) {
		return true
	}
	return isPrefixed(x, y) || isPrefixed(y, x) || Fold(x) == Fold(y)
}

// isPrefixed knows mcp__crm__read, crm.read, crm/read and crm:read as names of read.
func isPrefixed(long, short string) bool {
	prefix, ok := strings.CutSuffix(long, short)
	return ok && (strings.HasSuffix(prefix, "__") || strings.TrimRight(prefix, "./:") != prefix)
}

// formOf tells apart a login, a number, a UUID, an e-mail address, a full name and a qualified name.
func formOf(name string) (form [6]bool) {
	for i, marks := range [...]string{"0123456789", "@", " ", ":/|"} {
		form[i] = strings.ContainsAny(name, marks)
	}
	form[4], form[5] = strings.Trim(name, "0123456789") == "", IsUUID([]byte(name))
	return form
}

// MayDeny is a quick test that every line passes in which Denies would find a denial.
func MayDeny(line []byte) bool {
	lower := bytes.ToLower(line)
	return slices.ContainsFunc(words["decision stem"], func(stem string) bool { return bytes.Contains(lower, []byte(stem)) })
}

// Denies reports whether a key and its value, in a line of unknown shape, say that a call was denied, or else that it
// was allowed. Only some keys can tell of a decision, since any data may hold a word such as "blocked". Under the key of a
// decision, a word that is not known may be a denial.
func Denies(key, value string) (denies, allows bool) {
	field, isField := FieldNamed(key)
	// An event's name may end in the word, as tool_call.denied does.
	word := value[strings.LastIndexByte(value, '.')+1:]
	switch {
	case isField && field == model.Denied:
		return strings.EqualFold(value, "true"), false
	case isField && (field == model.Verdict || field == model.Allowed), decisionKeys[Fold(key)] != model.Unknown:
		allows = letsPass(EffectOf(value)) || passWords[Fold(value)] != model.Unknown
		return !allows && EffectOf(value) != model.Hold && !IsPlaceholder([]byte(value)), allows
	}
	return outcomeKeys[Fold(key)] != model.Unknown && isRefusal(word), false
}

var decisionKeys, outcomeKeys, passWords = vocabulary("decision key"), vocabulary("outcome key"), vocabulary("passes")
