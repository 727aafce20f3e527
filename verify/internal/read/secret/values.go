package secret

import (
	"bytes"
	"slices"
	"strings"
)

// harmless describes the values that stand where a credential could and are
// none: placeholders, documented examples, references, digests that say so, the
// IDs of AWS keys, addresses and paths.
var harmless = lazyPattern(`(?i)` + strings.Join([]string{
	`redacted|masked|removed|filtered|scrubbed|omitted|hidden|placeholder`,
	`\*\*\*|\.\.\.|…|•|\\u202[26]|xxxxxx|^x+$|^\*+$`,
	`^(null|none|nil|true|false|undefined|n/a|string|required|optional|password|pass|unset|missing|empty)$`,
	`^your[-_ ]|^\$[{(]|^\$[a-z_]+$|^%[a-z_]+%$|^%s$|^\{.*\}$|^<.*>$|^\[.*\]$|^\\u003c`,
	`^(sha-?(1|256|512)|md5|hmac-sha256)[:-]|^\$(2[aby]|argon2\w*)\$`,
	`^[0-]+$|(?-i:EXAMPLE|^A[KS]IA[A-Z0-9]{16}(/|$))`,
	`^[\w.+-]+@[\w-]+(\.[\w-]+)*\.[a-z]{2,}$`,
	`^(\.{0,2}|~)/[\w./-]*$|^(arn|env|vault|file|ref|op|https?):|^projects/`,
}, "|"))

func isHarmless(value []byte) bool { return harmless().Match(value) }

// isPassword takes any quoted word. Without quotes a value could be code or
// prose, so it needs a digit or a sign, and no bracket.
func isPassword(value []byte, quoted bool) bool {
	if quoted {
		isLabel := bytes.Count(value, []byte(" ")) == 1 || isProse(value)
		return len(value) >= 4 && (!isLabel || hasDigit(value))
	}
	return len(value) >= 6 && bytes.ContainsAny(value, "0123456789!@#$%^*") && !bytes.ContainsAny(value, "([{<")
}

// isProse tells a label or a message from a passphrase.
func isProse(value []byte) bool {
	lower := bytes.ToLower(value)
	return bytes.Contains(value, []byte(" ")) && slices.ContainsFunc([]string{"password", "must ", "is ", "not "},
		func(word string) bool { return bytes.Contains(lower, []byte(word)) })
}

// isKey takes a value that looks generated. Without quotes it needs a digit.
func isKey(value []byte, quoted bool) bool {
	if !quoted && !hasDigit(value) {
		return false
	}
	return len(value) >= 12 && !bytes.ContainsAny(value, " ([{<") && isRandom(value)
}

// isRandom tells generated text from a name such as prod-db-2024: it has a
// long run of letters and digits, or keeps changing between the two.
func isRandom(value []byte) bool {
	longest, current, changes := 0, 0, 0
	for i, c := range value {
		current++
		if !isLetter(c) && !isDigit(c) {
			current = 0
		}
		longest = max(longest, current)
		if current > 1 && (isDigit(c) != isDigit(value[i-1]) || isLower(value[i-1]) && !isLower(c)) {
			changes++
		}
	}
	return longest >= 16 || changes >= 5
}
