package secret

import (
	"bytes"
	"regexp"
	"sync"
)

// A value is what a text gives for a name.
type value struct {
	span     span
	isQuoted bool // It stands whole between quotes, straight after its name.
	isGuess  bool // It only follows the name in a list, which may be a list of names.
}

// These are JSON's quote, in a string or not, and the space between its tokens.
const (
	quotePattern = `\\*["']`
	blankPattern = `(?:\s|\\+[nrt])*`
	colonPattern = quotePattern + blankPattern + `:` + blankPattern
)

// lazyPattern compiles a pattern on first use, which keeps start-up short.
func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	// wrappers are the lists and objects that HTTP libraries and OTLP put around a value.
	wrappers = lazyPattern(`^(?:(?:[\[{]|` + quotePattern + `(?:\w+Value|values?)` + colonPattern + `)` +
		blankPattern + `)+`)
	// nameKey is the key of a name in a pair such as {"name": N, "value": V}.
	nameKey = lazyPattern(`(?i)(?:name|key|field|header)` + colonPattern + quotePattern + `$`)
	// valueKey is the key of the value in such a pair.
	valueKey = lazyPattern(`(?i)` + quotePattern + `\w*values?` + colonPattern)
)

// valuesOf returns what is given for a name: in JSON, in JSON inside a string,
// in XML, in code, in a query or on a command line.
func valuesOf(text []byte, name span) []value {
	closed := skipAny(text, name.end, `\"'`)
	next := skipAny(text, closed, " ")
	isFlag := isAny(text, name.start, "-")
	switch {
	case isAny(text, next, ":="):
		return readValues(text, skipAny(text, skipAny(text, next+1, ">"), " "))
	case isAny(text, name.end, ">") && isAny(text, name.start-1, "<"):
		return []value{{span: span{name.end + 1, wordEnd(text, name.end+1, "-_.~+/=!@#$%^*?")}, isQuoted: true}}
	case isAny(text, name.end, " ") && isFlag:
		if isAny(text, next, "-") {
			return nil
		}
		return []value{readValue(text, next)}
	case closed == name.end:
		return nil
	}
	const reach = 40
	before := text[max(0, name.start-reach):name.start]
	if bytes.IndexByte(before, ':') >= 0 && nameKey().Match(before) {
		return pairedValues(text, name)
	}
	following := readValue(text, skipBlank(text, next+1))
	if !isAny(text, next, ",") || !following.isQuoted || isKeyOfObject(text, following) {
		return nil
	}
	following.isGuess = !isFlag || isAny(text, following.span.start, "-")
	return []value{following}
}

// pairedValues returns the value of the object that has this name, be it after the name or before.
func pairedValues(text []byte, name span) []value {
	const reach = 200
	rest := text[name.end:min(len(text), name.end+reach)]
	rest, _, _ = bytes.Cut(rest, []byte("}"))
	key := valueKey().FindIndex(rest)
	if key != nil {
		return readValues(text, name.end+key[1])
	}
	from := max(0, name.start-reach)
	from += bytes.LastIndexByte(text[from:name.start], '{') + 1
	key = valueKey().FindIndex(text[from:name.start])
	if key == nil {
		return nil
	}
	return readValues(text, from+key[1])
}

// readValues reads one value, or the strings of a list.
func readValues(text []byte, i int) []value {
	const most, reach = 16, 400
	var list []value
	for next := i; isAny(text, i, "[{") && len(list) < most; {
		next += len(wrappers().Find(text[next:min(len(text), next+reach)]))
		v := readValue(text, next)
		if !v.isQuoted || isKeyOfObject(text, v) {
			break
		}
		// A list under "password" is as likely to hold complaints, so quotes prove nothing here.
		v.isQuoted = bytes.IndexByte(text[i:next], '[') < 0
		list = append(list, v)
		next = skipAny(text, skipBlank(text, skipAny(text, v.span.end, `\"'`)), "}")
		if v.isQuoted || !isAny(text, next, ",") {
			break
		}
		next = skipBlank(text, next+1)
	}
	if list == nil {
		return []value{readValue(text, i)}
	}
	return list
}

// readValue reads a quoted string or a bare word.
func readValue(text []byte, opening int) value { return readValueUpTo(text, opening, maxToken) }

func readValueUpTo(text []byte, opening, longest int) value {
	opening = min(opening, len(text))
	start := skipAny(text, opening, `\`)
	if !isAny(text, start, `"'`) {
		return value{span: span{start, wordEnd(text, start, "-_.~+/=!@#$%^*?<>{[(")}}
	}
	start++
	end := closingQuote(text[:min(len(text), start+longest)], start, text[opening:start])
	return value{span: span{start, end}, isQuoted: true}
}

func isKeyOfObject(text []byte, v value) bool {
	return isAny(text, skipAny(text, v.span.end, `\"' `), ":")
}

// closingQuote finds the quote, with the backslashes that opened the value.
func closingQuote(text []byte, start int, quote []byte) int {
	for i := start; i < len(text); i++ {
		switch {
		case text[i] == '\n' || bytes.HasPrefix(text[i:], quote) || text[i] == '"' && len(quote) > 1:
			return i
		case text[i] == '\\':
			i++
		}
	}
	return len(text)
}
