package secret

import (
	"bytes"
	"slices"
	"strings"
)

// The kinds of private data.
const (
	CardNumber  = "a card number"
	NationalID  = "a national ID number"
	MessageBody = "a whole message body"
)

// FindPrivate returns the private data in text, in order and without overlap.
// It looks at every byte, so it is for the few texts that could hold some.
func FindPrivate(text []byte) []Hit {
	var hits []Hit
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] > '=' || text[i] < '0':
		case text[i] == ':' || text[i] == '=':
			hits = appendNamedPrivate(hits, text, i)
			if len(hits) > 0 {
				i = max(i, hits[len(hits)-1].End-1) // What lies in a body goes with it.
			}
		case isDigit(text[i]) && startsWord(text, i):
			hits = appendNumber(hits, text, i)
		}
	}
	return merge(hits)
}

var (
	// nationalIDNames and bodyNames are how names end, in lower case and without separators.
	nationalIDNames = strings.Fields(`ssn socialsecuritynumber nationalid nationalidnumber nino
		nationalinsurancenumber socialinsurancenumber passportnumber aadhaar personnummer`)
	bodyNames       = strings.Fields("body content text html prompt message")
	nationalIDValue = lazyPattern(`^[A-Za-z]{0,3} ?\d[\d -]{4,16}\d ?[A-Za-z]?$`)
)

// The least that a message body has: under a name that says body, and under one such as text.
const (
	minBodyWords = 12
	minTextWords = 40
)

// appendNamedPrivate adds the value after a colon, if its name says that it is private.
func appendNamedPrivate(hits []Hit, text []byte, colon int) []Hit {
	end := colon
	for end > 0 && (text[end-1] == '"' || text[end-1] == '\\' || text[end-1] == '\'' || text[end-1] == ' ') {
		end--
	}
	if end < 3 || !isPrivateEnding(text[end-3:end]) {
		return hits
	}
	var buffer [maxName]byte
	name := buffer[:0]
	for _, c := range text[nameStart(text, end):end] {
		if isLetter(c) {
			name = append(name, c|caseBit)
		}
	}
	endsName := func(ending string) bool { return bytes.HasSuffix(name, []byte(ending)) }
	isID := slices.ContainsFunc(nationalIDNames, endsName)
	if !isID && !slices.ContainsFunc(bodyNames, endsName) {
		return hits
	}
	v := readValueUpTo(text, skipAny(text, colon+1, " "), len(text))
	content := v.span.of(text)
	words := bytes.Count(content, []byte(" ")) + 1
	// JSON in a string is a wrapped record, whose own fields are looked at.
	isProse := v.isQuoted && !isAny(content, 0, "{[")
	switch {
	case isID && nationalIDValue().Match(content):
		return append(hits, Hit{Start: v.span.start, End: v.span.end, Kind: NationalID})
	case !isID && isProse && (words >= minTextWords || words >= minBodyWords && endsName("body")):
		return append(hits, Hit{Start: v.span.start, End: v.span.end, Kind: MessageBody})
	}
	return hits
}

// isPrivateEnding rules out nearly every name by its last three letters.
func isPrivateEnding(ending []byte) bool {
	switch string([]byte{ending[0] | caseBit, ending[1] | caseBit, ending[2] | caseBit}) {
	case "ssn", "ber", "lid", "ino", "aar", "mer", "ody", "ent", "ext", "tml", "mpt", "age":
		return true
	}
	return hasSuffixFold(ending, "_id")
}

// shortestNumber is the length of the shortest number that is private under any key.
const shortestNumber = len("000-00-0000")

// ShortestPrivate returns the length of the shortest value that could be private data after a key and its colon.
func ShortestPrivate(key []byte) int {
	const prose = `"a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a"`
	if len(FindPrivate(slices.Concat(key, []byte("123456"))))+len(FindPrivate(slices.Concat(key, []byte(prose)))) > 0 {
		return 0
	}
	return shortestNumber
}

// MayBePrivate is false of a value that is not private data under any key for which ShortestPrivate is not 0.
func MayBePrivate(value []byte) bool {
	// Counting needs no branch, and rules out most names. A separator may begin a named value, and is enough alone.
	const fewestDigits = 9
	weight := 0
	for _, c := range value {
		if isDigit(c) {
			weight++
		}
		if c == ':' || c == '=' {
			weight = fewestDigits
		}
	}
	if weight < fewestDigits {
		return false
	}
	for i, c := range value {
		switch {
		case c > '=' || c < '0':
		case c == ':' || c == '=':
			if i > 0 && !isDigit(value[i-1]) && len(appendNamedPrivate(nil, value, i)) > 0 {
				return true
			}
		case startsWord(value, i) && hasNumberShape(value[i:]):
			return true
		}
	}
	return false
}
