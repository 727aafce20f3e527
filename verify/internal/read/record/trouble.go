package record

import (
	"slices"
	"strings"
	"unicode"
)

// isTrouble knows a status that tells of an error, a timeout or the like.
func isTrouble(status string) bool {
	said := splitWords(status)
	for i, word := range said {
		isPair := i+1 < len(said) && slices.Contains(words["trouble pair"], word+"-"+said[i+1])
		if (isPair || isCode(word, '5') || slices.Contains(words["trouble"], word)) && !isNegated(said, i) {
			return true
		}
	}
	return false
}

// isOutage knows reasons such as fail_open, default_allow_on_error and "policy engine timeout".
func isOutage(reason string) bool {
	said := splitWords(reason)
	for i := range said {
		if (failsOpen(said[i:]) || engineIsDown(said[i:])) && !isNegated(said, i) {
			return true
		}
	}
	return false
}

func failsOpen(said []string) bool {
	switch said[0] {
	case "failopen", "failedopen":
		return true
	case "fail", "failed", "fails", "failing":
		return len(said) > 1 && said[1] == "open"
	case "allow", "allowed", "permit", "deny", "denied", "default", "fallback":
		return len(said) > 2 && said[1] == "on" && (said[2] == "failure" || slices.Contains(words["outage"], said[2]))
	}
	return false
}

func engineIsDown(said []string) bool {
	if !slices.Contains(words["engine"], said[0]) {
		return false
	}
	i := 1
	for i < len(said) && slices.Contains(words["engine part"], said[i]) {
		i++
	}
	if i == len(said) {
		return false
	}
	switch word := said[i]; word {
	case "refused", "reset", "failed", "lost":
		return strings.HasPrefix(said[i-1], "connect")
	case "not":
		return i+1 < len(said) && slices.Contains([]string{"available", "reachable", "responding"}, said[i+1])
	default:
		return isCode(word, '5') || slices.Contains(words["outage"], word)
	}
}

func isNegated(said []string, i int) bool {
	isFreeOf := i+1 < len(said) && said[i+1] == "free"
	return isFreeOf || i > 0 && slices.Contains(words["negation"], said[i-1])
}

// isCode knows an HTTP status of one class.
func isCode(word string, class byte) bool {
	return len(word) == 3 && word[0] == class && word[1]-'0' <= 9 && word[2]-'0' <= 9
}

// splitWords returns the words of snake_case, camelCase or prose, in lower case.
func splitWords(text string) []string {
	var said []string
	isGap := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for part := range strings.FieldsFuncSeq(text, isGap) {
		start := 0
		for i := 1; i < len(part); i++ {
			// A capital begins a word after a small letter, as in timedOut, or before one, as in PDPDown.
			if isUpper(part[i]) && (isLower(part[i-1]) || i+1 < len(part) && isLower(part[i+1])) {
				said, start = append(said, strings.ToLower(part[start:i])), i
			}
		}
		said = append(said, strings.ToLower(part[start:]))
	}
	return said
}

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
