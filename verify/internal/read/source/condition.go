package source

import (
	"bytes"
	"slices"

	"github.com/govverify/govverify/verify/internal/read/jsonscan"
)

// A condition holds if all the tests of one of its alternatives pass. A nil one always holds.
type condition [][]test

// A test asks something of the value at a path.
type test struct {
	path Path
	// is lists the values of which it must have one, and not those that it must not have.
	is, not []string
	// exists, if set, says whether the key must be there or absent.
	exists *bool
	// means lists the meanings of which the rule that the value names must have one.
	means []string
	// pattern must be found in the value, and forbidden must not.
	pattern, forbidden *matcher
}

func (c condition) holds(e *Entry) bool {
alternatives:
	for _, tests := range c {
		for i := range tests {
			if !tests[i].passes(e) {
				continue alternatives
			}
		}
		return true
	}
	return c == nil
}

func (t *test) passes(e *Entry) bool {
	raw, _ := t.path.find(e)
	if t.means != nil || t.readsValue() {
		e.Trace.Inspect(raw)
	}
	if t.means != nil {
		return slices.Contains(t.means, e.Declared.meaningOf(jsonscan.Text(raw)))
	}
	return t.accepts(raw)
}

func (t *test) accepts(raw []byte) bool {
	if raw == nil {
		return !t.needsKey()
	}
	if t.exists != nil && !*t.exists {
		return false
	}
	if !t.readsValue() {
		return true
	}
	text := jsonscan.Text(raw)
	if isAmong(text, t.not) || t.forbidden != nil && t.forbidden.matches(text) {
		return false
	}
	return (t.is == nil || isAmong(text, t.is)) && (t.pattern == nil || t.pattern.matches(text))
}

func (t *test) readsValue() bool {
	return t.is != nil || t.not != nil || t.pattern != nil || t.forbidden != nil
}

// needsKey reports whether the test fails where its path leads nowhere.
func (t *test) needsKey() bool {
	return t.is != nil || t.pattern != nil || t.exists != nil && *t.exists
}

func isAmong(text []byte, values []string) bool {
	usual := usualSpelling(text)
	for _, value := range values {
		if value == string(text) || value == string(usual) {
			return true
		}
	}
	return false
}

// usualSpelling undoes what a spreadsheet or a data frame makes of a flag or a whole number.
func usualSpelling(text []byte) []byte {
	switch string(text) {
	case "True", "TRUE", "False", "FALSE":
		return bytes.ToLower(text)
	}
	whole, hasPoint := bytes.CutSuffix(text, []byte(".0"))
	if hasPoint && len(bytes.TrimLeft(whole, "0123456789")) == 0 {
		return whole
	}
	return text
}

// withoutItems returns the condition less its tests on the items of lists.
func (c condition) withoutItems() (rest condition) {
	for _, tests := range c {
		rest = append(rest, slices.DeleteFunc(slices.Clone(tests), func(t test) bool { return t.path.item >= 0 }))
	}
	return rest
}
