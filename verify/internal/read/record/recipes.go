package record

import (
	"bytes"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/govverify/govverify/verify/internal/read/jsonscan"
)

// An escaping is one way to write the characters that JSON leaves a choice about.
type escaping uint8

const (
	asUTF8  escaping = iota // JavaScript writes this, and Python with ensure_ascii off.
	asASCII                 // Python writes this.
	asHTML                  // Go writes this.
)

// A recipeWriter writes arguments with sorted keys, both compact and with Python's spaces.
type recipeWriter struct {
	compact, spaced []byte
	members         []jsonscan.Member
	escaping        escaping
	// byValue says that numbers are written in one form, so that 1.0 equals 1.
	byValue bool
	// hasChoice says that some character could be written in another way.
	hasChoice bool
}

// canonical returns a text that is the same for all spellings of one JSON value.
func (w *recipeWriter) canonical(raw []byte) []byte {
	w.escaping, w.byValue = asUTF8, true
	w.start(jsonscan.Embedded(raw))
	w.byValue = false
	return w.compact
}

// recipes yields each text that the arguments may have been hashed as. The last is
// the one in the log, which proves them unchanged if it fits.
func (w *recipeWriter) recipes(raw []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		inner := jsonscan.Embedded(raw)
		for _, value := range [][]byte{inner, raw} {
			w.hasChoice = false
			for w.escaping = asUTF8; w.escaping == asUTF8 || w.hasChoice && w.escaping <= asHTML; w.escaping++ {
				w.start(value)
				if !yield(w.compact) || !yield(w.spaced) {
					return
				}
			}
			if !yield(value) || len(inner) == len(raw) {
				return
			}
		}
	}
}

func (w *recipeWriter) start(raw []byte) {
	w.compact, w.spaced = w.compact[:0], w.spaced[:0]
	w.value(raw)
}

func (w *recipeWriter) value(raw []byte) {
	switch {
	case raw[0] == '{':
		w.object(raw)
	case raw[0] == '[':
		w.array(raw)
	case raw[0] == '"':
		w.text(raw)
	case w.byValue && raw[0] <= '9':
		w.write(plainNumber(raw))
	default:
		w.write(raw)
	}
}

func (w *recipeWriter) array(raw []byte) {
	w.mark('[')
	first := true
	for _, element := range jsonscan.Elements(raw) {
		if !first {
			w.separate(',')
		}
		w.value(element)
		first = false
	}
	w.mark(']')
}

func (w *recipeWriter) object(raw []byte) {
	base := len(w.members)
	jsonscan.Object(raw, 0, &w.members)
	members := w.members[base:]
	slices.SortStableFunc(members, func(a, b jsonscan.Member) int {
		return bytes.Compare(jsonscan.Unescape(a.Key(raw)), jsonscan.Unescape(b.Key(raw)))
	})
	w.mark('{')
	for i, m := range members {
		if i > 0 {
			w.separate(',')
		}
		w.text(raw[m.KeyStart-1 : m.KeyEnd+1])
		w.separate(':')
		w.value(m.Value(raw))
	}
	w.mark('}')
	w.members = w.members[:base]
}

var hasChoice = func() (table [256]bool) {
	for c := range table {
		table[c] = c > '~' || c == '\\' || c == '<' || c == '>' || c == '&'
	}
	return table
}()

func (w *recipeWriter) text(raw []byte) {
	if !slices.ContainsFunc(raw, func(c byte) bool { return hasChoice[c] }) {
		w.write(raw)
		return
	}
	w.hasChoice = true
	start := len(w.compact)
	out := w.compact
	out = append(out, '"')
	for rest := raw[1 : len(raw)-1]; len(rest) > 0; {
		r, size := jsonscan.NextRune(rest)
		switch {
		case r < utf8.RuneSelf && !w.escapes(r):
			out = jsonscan.AppendByte(out, byte(r))
		case size == 1 && r == utf8.RuneError && w.byValue: // Two broken bytes need not be the same.
			out = append(out, rest[0])
		case utf16.IsSurrogate(r): // Half a pair can only be written as an escape.
			out = fmt.Appendf(out, `\u%04x`, r)
		case w.escapes(r):
			for _, unit := range utf16.AppendRune(nil, r) {
				out = fmt.Appendf(out, `\u%04x`, unit)
			}
		default:
			out = utf8.AppendRune(out, r)
		}
		rest = rest[size:]
	}
	out = append(out, '"')
	w.compact = out
	w.spaced = append(w.spaced, w.compact[start:]...)
}

func (w *recipeWriter) escapes(r rune) bool {
	return w.escaping == asASCII && r > '~' || w.escaping == asHTML && strings.ContainsRune("<>&\u2028\u2029", r)
}

// plainNumber writes a number as its significant digits and a power of ten, without rounding.
func plainNumber(raw []byte) []byte {
	mantissa, power, hasPower := strings.Cut(strings.ToLower(string(raw)), "e")
	exponent, err := strconv.ParseInt(power, 10, 32)
	if hasPower && err != nil {
		return raw
	}
	mantissa, isNegative := strings.CutPrefix(mantissa, "-")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits := strings.TrimRight(whole+fraction, "0")
	exponent += int64(len(whole) - len(digits))
	digits = strings.TrimLeft(digits, "0")
	if digits == "" {
		return []byte("0")
	}
	if isNegative {
		digits = "-" + digits
	}
	return strconv.AppendInt([]byte(digits+"e"), exponent, 10)
}

func (w *recipeWriter) write(s []byte) {
	w.compact, w.spaced = append(w.compact, s...), append(w.spaced, s...)
}

func (w *recipeWriter) mark(c byte) { w.compact, w.spaced = append(w.compact, c), append(w.spaced, c) }

func (w *recipeWriter) separate(c byte) {
	w.compact, w.spaced = append(w.compact, c), append(w.spaced, c, ' ')
}

// Recipes yields each text that a valid JSON value may have been hashed as. A text is valid only until the next.
func Recipes(raw []byte) iter.Seq[[]byte] { return new(recipeWriter).recipes(raw) }
