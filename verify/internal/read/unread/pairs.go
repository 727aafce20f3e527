package unread

import (
	"bytes"
	"iter"
	"strings"

	"github.com/govverify/govverify/verify/internal/read/record"
)

// valueEnds has what may follow a value that is not quoted.
const valueEnds = "\"'\\,;&)]}< \t\r\n"

// values yields each value that follows a key, as in `"rid": "a1"` or `rid=a1`, with its offset.
func values(text []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for at := 0; at < len(text); at++ {
			if text[at] != ':' && text[at] != '=' {
				continue
			}
			rest, ends := bytes.TrimLeft(text[at+1:], ` "'\[`), valueEnds+"{"
			at = len(text) - len(rest) - 1
			if text[at] == '"' || text[at] == '\'' {
				ends = `"'\`
			}
			if size := bytes.IndexAny(rest, ends); size >= 0 {
				rest = rest[:size]
			}
			if len(rest) > 0 && !yield(at+1, rest) {
				return
			}
			at += len(rest)
		}
	}
}

// saysDenied reports whether a line reads as a denial. A line that also allows does not, since it may give a default.
func saysDenied(line []byte) (isDenial bool) {
	for at, value := range values(line) {
		if len(value) > maxKey {
			continue
		}
		key := keyBefore(line[:at])
		denies, allows := record.Denies(key[strings.LastIndexByte(key, '.')+1:], string(value))
		if allows {
			return false
		}
		isDenial = isDenial || denies
	}
	return isDenial
}

// searchDenial takes every value that may be an ID, since the filter does not know the calls that were allowed.
func (f *finder) searchDenial(line []byte) {
	for at, value := range values(line) {
		key := keyBefore(line[:at])
		id := record.KeptID(value)
		if id != nil && (len(id) >= shortID && bytes.ContainsAny(id, "0123456789") || holdsIDs(key)) {
			f.found = append(f.found, mention{id: id, key: key, denies: true})
		}
	}
}

// searchLong tries the long values and words of a text as a record would keep them.
func (f *finder) searchLong(text []byte) {
	candidates := bytes.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(valueEnds+"([{>", r) })
	for _, value := range values(text) {
		candidates = append(candidates, value)
	}
	for _, candidate := range candidates {
		if len(candidate) <= record.MaxID {
			continue
		}
		if id := record.KeptID(bytes.TrimRight(candidate, ".:")); f.denials.mayHave(id) {
			f.found = append(f.found, mention{id: id})
		}
	}
}
