package reports

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// plain makes a text one line of characters that can all be seen.
func plain(s string) string {
	if isPrintableASCII(s) {
		return s
	}
	escape := func(r rune) string { return strings.Trim(strconv.QuoteRuneToASCII(r), "'") }
	return replaceRunes(strings.ToValidUTF8(s, "\ufffd"), isInvisible, escape)
}

func isInvisible(r rune) bool { return !unicode.IsGraphic(r) }

// replaceRunes writes each rune that needs it as the text that with returns.
func replaceRunes(s string, needs func(rune) bool, with func(rune) string) string {
	if !strings.ContainsFunc(s, needs) {
		return s
	}
	var out strings.Builder
	for _, r := range s {
		if needs(r) {
			out.WriteString(with(r))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// clip shortens a text to so many runes, of which the last is then an ellipsis.
func clip(s string, runes int) string {
	all := []rune(s)
	if len(all) <= runes {
		return s
	}
	return string(all[:runes-1]) + "…"
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// prefixed puts a prefix before a text, unless the text is empty.
func prefixed(prefix, s string) string {
	if s == "" {
		return ""
	}
	return prefix + s
}

// suffixed puts a suffix after a text, unless the text is empty.
func suffixed(s, suffix string) string {
	if s == "" {
		return ""
	}
	return s + suffix
}

// joinPresent joins the texts that are not empty.
func joinPresent(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), separator)
}

// textsOf returns the text of each item.
func textsOf[T any](items []T, text func(T) string) []string {
	var all []string
	for _, item := range items {
		all = append(all, text(item))
	}
	return all
}

// partition returns the items that pass a test, and the others.
func partition[T any](items []T, test func(T) bool) (passing, others []T) {
	for _, item := range items {
		if test(item) {
			passing = append(passing, item)
		} else {
			others = append(others, item)
		}
	}
	return passing, others
}

// A field is a label and its text.
type field struct{ Name, Value string }

func (f field) isEmpty() bool { return f.Value == "" }

func (f field) String() string { return f.Name + ": " + f.Value }
