package suggest

import (
	"fmt"
	"iter"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/govverify/govverify/verify/internal/read/parse"
	"github.com/govverify/govverify/verify/internal/read/record"
)

// shortestToken is the length below which a word in a text is not taken for an ID.
const shortestToken = 8

var token = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\w[\w-]*\w`) })

// tokensByShape yields the words of a text that could be IDs, each with a pattern that finds its like.
// A text that is one word has none.
func tokensByShape(text string) iter.Seq2[string, string] {
	return func(yield func(pattern, word string) bool) {
		for _, word := range token().FindAllString(text, maxColumns) {
			fits := shortestToken <= len(word) && len(word) <= maxValue
			isCandidate := fits && word != text && strings.ContainsAny(word, "0123456789")
			if isCandidate && !yield(shapeOf(word), word) {
				return
			}
		}
	}
}

// shapeOf keeps a word's separators and a prefix such as req-. The shape of a word
// without either is its length.
func shapeOf(word string) string {
	parts := strings.FieldsFunc(word, func(r rune) bool { return r == '-' || r == '_' })
	if len(parts) == 1 {
		return fmt.Sprintf(`\b\w{%d}\b`, len(word))
	}
	isPrefix := !strings.ContainsAny(parts[0], "0123456789") && strings.Trim(parts[0], "abcdef") != ""
	if isPrefix {
		return `\b` + word[:strings.Index(word, parts[0])+len(parts[0])+1] + `[\w-]*\d[\w-]*`
	}
	var sizes []string
	for part := range strings.SplitSeq(word, "-") {
		sizes = append(sizes, fmt.Sprintf(`\w{%d}`, len(part)))
	}
	return `\b` + strings.Join(sizes, "-") + `\b`
}

// isTime refuses a small number, which is more likely a count.
func isTime(value string) bool {
	const year2001 = 1e18
	return parse.Time(value) >= year2001
}

func isAddress(value string) bool {
	_, err := netip.ParseAddr(value)
	_, errWithPort := netip.ParseAddrPort(value)
	return err == nil || errWithPort == nil
}

// couldBeID refuses what varies from line to line and is no ID: an address, a time, a path or a sentence.
func couldBeID(value string) bool {
	isDate := strings.Contains(value, ":") && isTime(value)
	return !isAddress(value) && !isDate && !strings.ContainsAny(value, " /@") && value != "true" && value != "false"
}

// rank says how early a column's name stands among some names, or is -1. A name may also
// be the key with its parent, as ctx.user.id is userid, the key's last word, or the parent of a key that only names it.
func (c *column) rank(names string) int {
	if c.pattern != "" {
		return -1
	}
	key := record.Fold(strings.TrimPrefix(c.key, "@"))
	spellings := []string{key, record.Fold(c.parent) + key, lastWord(c.key)}
	if slices.Contains(strings.Fields("id uid name login username email slug"), key) {
		spellings = append(spellings, record.Fold(c.parent))
	}
	return slices.IndexFunc(strings.Fields(names), func(name string) bool { return slices.Contains(spellings, name) })
}

// lastWord returns the end of a name in snake_case or camelCase.
func lastWord(key string) string {
	at := strings.LastIndexFunc(key, func(r rune) bool { return !unicode.IsLower(r) })
	return record.Fold(key[max(at, 0):])
}

// named returns the column with the earliest of some names, among those that pass a test, or nil.
func (s *Sample) named(names string, test func(*column) bool) (best *column) {
	for _, c := range s.columns {
		if c.rank(names) >= 0 && (best == nil || c.rank(names) < best.rank(names)) && test(c) {
			best = c
		}
	}
	return best
}

func isNumber(value string) bool { return strings.Trim(value, "0123456789.") == "" }
