// Package phrase formats counts, lists and durations, so that every message writes them in the same way.
package phrase

import (
	"fmt"
	"os"
	"strings"
	"time"
)

// maxListed is how many items a list names before it only counts.
const maxListed = 6

// Plural writes a count with its noun, which must take an s.
func Plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Times says how often something happened.
func Times(n int) string {
	if n == 1 {
		return "once"
	}
	return fmt.Sprintf("%d times", n)
}

// List joins a few items, and counts the rest.
func List(items []string) string {
	switch {
	case len(items) == 0:
		return "none"
	case len(items) > maxListed:
		named := items[:maxListed-1]
		return fmt.Sprintf("%s and %d more", strings.Join(named, ", "), len(items)-len(named))
	}
	return strings.Join(items, ", ")
}

// Aside puts a text in brackets, after a space. An empty text stays empty.
func Aside(text string) string {
	if text == "" {
		return ""
	}
	return " (" + text + ")"
}

// Prefixed puts a prefix before a text. An empty text stays empty.
func Prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}

// Suffixed puts a suffix after a text. An empty text stays empty.
func Suffixed(text, suffix string) string {
	if text == "" {
		return ""
	}
	return text + suffix
}

// Duration writes nanoseconds with about three digits that matter.
func Duration(nanoseconds int64) string {
	d := time.Duration(nanoseconds)
	switch {
	case d >= time.Second:
		d = d.Round(10 * time.Millisecond)
	case d >= time.Millisecond:
		d = d.Round(100 * time.Microsecond)
	default:
		d = d.Round(time.Microsecond)
	}
	return d.String()
}

// Chain writes a delegation chain.
func Chain(agents []string) string {
	if len(agents) == 0 {
		return "empty"
	}
	return strings.Join(agents, " > ")
}

// Fill replaces the variables in one of govverify's own sentences. $1 is the first value, and any other name is given to
// variable. What it puts in is never searched for variables, so text from the evidence stays text.
func Fill(sentence string, values []string, variable func(name string) string) string {
	return os.Expand(sentence, func(name string) string {
		if n := int(name[0] - '0'); 1 <= n && n <= min(len(values), 9) {
			return values[n-1]
		}
		return variable(name)
	})
}

// Time writes a record's time in RFC 3339, and nothing for an unknown one.
func Time(ns int64) string {
	if ns == 0 {
		return ""
	}
	return time.Unix(0, ns).UTC().Format(time.RFC3339Nano)
}
