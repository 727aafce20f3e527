package secret

import (
	"bytes"
	"slices"
)

var (
	// cardDigits takes a number that stands whole, or in the groups that cards print.
	cardDigits = lazyPattern(`^(?:\d{4}(?:[ -]\d{4}){3}|\d{4}[ -]\d{6}[ -]\d{4,5}|\d{14,16})`)
	// cardIssuers has the first digits and the lengths of Visa, Mastercard, Discover,
	// UnionPay, JCB, American Express and Diners Club.
	cardIssuers = lazyPattern(`^(?:(?:4\d|5[1-5]|2[2-7]|6[0245]|35)\d{14}|3[47]\d{13}|3[068]\d{12})$`)
	cardWord    = lazyPattern(`(?i)card|\bpan\b|\bcc|visa|amex|credit|debit`)
	// lastKey takes the name that a number stands under.
	lastKey = lazyPattern(`([\w.-]+)(?:` + colonPattern + `|=)[^:=]*$`)
	// counterName knows the names of numbers that machines make, of which a tenth pass Luhn's check.
	counterName = lazyPattern(`(?i)(?:ids?|ref|seq\w*|time\w*|ts|ns|nano|order\w*|trace|span|nonce|count|bytes|size|` +
		`hash|number|offset|key|_at|seed|version)$`)
	// socialSecurity is a number of the United States, less the groups that are never issued.
	socialSecurity = lazyPattern(`^\d{3}-\d{2}-\d{4}`)
	neverIssued    = lazyPattern(`^(?:000|666|9)|-00-|-0000`)
)

// appendNumber adds the card or Social Security number that begins at text[start].
func appendNumber(hits []Hit, text []byte, start int) []Hit {
	if !hasNumberShape(text[start:]) || isAny(text, start-1, "-._/") {
		return hits
	}
	rest := text[start:min(len(text), start+len("0000 0000 0000 0000"))]
	standsAlone := func(number []byte) bool {
		end := start + len(number)
		goesOn := wordEnd(text, end, "_") > end || isAny(text, end, "-.") && wordEnd(text, end+1, "") > end+1
		return number != nil && !goesOn
	}
	number := socialSecurity().Find(rest)
	if standsAlone(number) && !neverIssued().Match(number) && !isUnderCounter(text, start) {
		return append(hits, Hit{Start: start, End: start + len(number), Kind: NationalID})
	}
	number = cardDigits().Find(rest)
	digits := slices.DeleteFunc(slices.Clone(number), func(c byte) bool { return !isDigit(c) })
	if !standsAlone(number) || !cardIssuers().Match(digits) || !passesLuhn(digits) {
		return hits
	}
	isGrouped := len(digits) < len(number)
	before := text[max(0, start-maxName):start]
	isNamed := cardWord().Match(before[max(0, len(before)-30):])
	if isNamed || (isGrouped || lastKey().Match(before)) && !isUnderCounter(text, start) {
		return append(hits, Hit{Start: start, End: start + len(number), Kind: CardNumber})
	}
	return hits
}

// hasNumberShape rules out nearly every time and counter by its first group of digits, and what follows that.
func hasNumberShape(text []byte) bool {
	digits := 0
	for digits < len(text) && isDigit(text[digits]) {
		digits++
	}
	switch digits {
	case 3:
		return isAny(text, 3, "-") && isAny(text, 6, "-")
	case 4:
		return isAny(text, 4, " -") && !isAny(text, 7, "-") && (isAny(text, 9, " -") || isAny(text, 11, " -"))
	case 14, 15, 16:
		return text[0] >= '2' && text[0] <= '6'
	}
	return false
}

// isUnderCounter reports whether a number is the whole value of a name such as order_id.
func isUnderCounter(text []byte, start int) bool {
	before := text[max(0, start-maxName):start]
	key := lastKey().FindSubmatch(before)
	return key != nil && counterName().Match(key[1]) && isAny(text, len(bytes.TrimRight(text[:start], `\"' `))-1, ":=")
}

func passesLuhn(digits []byte) bool {
	sum := 0
	for i, c := range digits {
		digit := int(c - '0')
		if (len(digits)-i)%2 == 0 {
			digit = 2*digit%10 + 2*digit/10
		}
		sum += digit
	}
	return sum%10 == 0
}
