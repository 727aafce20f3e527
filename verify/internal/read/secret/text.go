package secret

import (
	"bytes"
	"slices"
	"strings"
)

// caseBit is all that tells an ASCII letter's lower case from its upper.
const caseBit = 0x20

// startsWord reports whether no letter or digit comes before text[at], other
// than the end of an escape such as \n, %20 or \u0020.
func startsWord(text []byte, at int) bool {
	if at == 0 || !isAlphanumeric(text[at-1]) {
		return true
	}
	return at >= 2 && text[at-2] == '\\' || at >= 3 && text[at-3] == '%' || at >= 6 && string(text[at-6:at-4]) == `\u`
}

// wordEnd returns the end of the letters, digits and extra bytes from i on.
func wordEnd(text []byte, i int, extra string) int {
	limit := min(len(text), i+maxToken)
	for i < limit && (isAlphanumeric(text[i]) || strings.IndexByte(extra, text[i]) >= 0) {
		i++
	}
	return i
}

// isAny reports whether there is a byte at text[i], and it is in the set.
func isAny(text []byte, i int, set string) bool {
	return i >= 0 && i < len(text) && strings.IndexByte(set, text[i]) >= 0
}

// skipAny returns the end of the bytes from i on that are in the set.
func skipAny(text []byte, i int, set string) int {
	for isAny(text, i, set) {
		i++
	}
	return i
}

// skipBlank passes over white space, escaped or not.
func skipBlank(text []byte, i int) int {
	for {
		i = skipAny(text, i, " \t\r\n")
		if !isAny(text, i, `\`) || !isAny(text, i+1, "nrt") {
			return i
		}
		i += 2
	}
}

func hasSuffixFold(text []byte, suffix string) bool {
	return len(text) >= len(suffix) && bytes.EqualFold(text[len(text)-len(suffix):], []byte(suffix))
}

func hasDigit(value []byte) bool { return slices.ContainsFunc(value, isDigit) }

func isAlphanumeric(c byte) bool { return isLetter(c) || isDigit(c) }

func isLetter(c byte) bool { return isLower(c | caseBit) }

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
