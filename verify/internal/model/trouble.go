package model

import (
	"slices"
	"strings"
	"unicode"
)

var (
	negations    = strings.Fields("no not non without never zero")
	troubleWords = strings.Fields(`error errors errored err exception fail failed failure crash crashed
		timeout timedout deadline unavailable unreachable overloaded throttled ratelimited 429 5xx
		cancel canceled cancelled cancellation aborted interrupted econnrefused econnreset etimedout`)
	troublePairs = []string{
		"timed out", "time out", "connection refused", "connection reset", "rate limited", "too many", "bad gateway",
	}

	engineWords = strings.Fields("pdp opa cerbos engine policy gateway authz authorizer authorization")
	// enginePartWords may stand between an engine and its trouble, as in policy_service_unavailable.
	enginePartWords = strings.Fields("service server backend connection connect decision point evaluation eval is was")
	outageWords     = strings.Fields("unavailable unreachable timeout timedout timed down outage offline error 5xx")
)

// isTrouble knows a status that tells of an error, a timeout or the like.
func isTrouble(status string) bool {
	words := splitWords(status)
	for i, word := range words {
		isPair := i+1 < len(words) && slices.Contains(troublePairs, word+" "+words[i+1])
		if (isPair || isCode(word, '5') || slices.Contains(troubleWords, word)) && !isNegated(words, i) {
			return true
		}
	}
	return false
}

// isOutage knows reasons such as fail_open, default_allow_on_error and "policy engine timeout".
func isOutage(reason string) bool {
	words := splitWords(reason)
	for i := range words {
		if (failsOpen(words[i:]) || engineIsDown(words[i:])) && !isNegated(words, i) {
			return true
		}
	}
	return false
}

func failsOpen(words []string) bool {
	switch words[0] {
	case "failopen", "failedopen":
		return true
	case "fail", "failed", "fails", "failing":
		return len(words) > 1 && words[1] == "open"
	case "allow", "allowed", "permit", "deny", "denied", "default", "fallback":
		return len(words) > 2 && words[1] == "on" && (words[2] == "failure" || slices.Contains(outageWords, words[2]))
	}
	return false
}

func engineIsDown(words []string) bool {
	if !slices.Contains(engineWords, words[0]) {
		return false
	}
	i := 1
	for i < len(words) && slices.Contains(enginePartWords, words[i]) {
		i++
	}
	if i == len(words) {
		return false
	}
	switch word := words[i]; word {
	case "refused", "reset", "failed", "lost":
		return strings.HasPrefix(words[i-1], "connect")
	case "not":
		return i+1 < len(words) && slices.Contains([]string{"available", "reachable", "responding"}, words[i+1])
	default:
		return isCode(word, '5') || slices.Contains(outageWords, word)
	}
}

func isNegated(words []string, i int) bool {
	isFreeOf := i+1 < len(words) && words[i+1] == "free"
	return isFreeOf || i > 0 && slices.Contains(negations, words[i-1])
}

// isCode knows an HTTP status of one class.
func isCode(word string, class byte) bool {
	return len(word) == 3 && word[0] == class && word[1]-'0' <= 9 && word[2]-'0' <= 9
}

// splitWords returns the words of snake_case, camelCase or prose, in lower case.
func splitWords(text string) []string {
	var words []string
	isGap := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for part := range strings.FieldsFuncSeq(text, isGap) {
		start := 0
		for i := 1; i < len(part); i++ {
			// A capital begins a word after a small letter, as in timedOut, or before one, as in PDPDown.
			if isUpper(part[i]) && (isLower(part[i-1]) || i+1 < len(part) && isLower(part[i+1])) {
				words, start = append(words, strings.ToLower(part[start:i])), i
			}
		}
		words = append(words, strings.ToLower(part[start:]))
	}
	return words
}

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
