package parse

import (
	"bytes"
	"slices"
	"unicode"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
	"github.com/govverify/govverify/verify/internal/read/source"
)

// A pair is one key=value in a line of text. Its value is as written, with any quotes.
type pair struct {
	key, value []byte
	// isCutOff says that the value's quote is never closed.
	isCutOff bool
}

// pairs reads a line of logfmt, or of key=value after any prefix, and reports whether it was one.
//
// It is not left to a logfmt library, since programs also write prose between the pairs, JSON
// as a value, and Python's single quotes.
func (p *Parser) pairs(text []byte) bool {
	readsText := p.file.hasDescription(func(d *source.Description) bool { return d.ReadsText })
	mayBeOne := bytes.IndexByte(text, '=') >= 0 || readsText && len(text) > 0
	if !mayBeOne || text[0] == '"' || p.depth+1 >= maxWrapping {
		return false
	}
	found, prose := splitPairs(text)
	if !p.isLogLine(found) && (!readsText || len(prose) == 0) {
		return false
	}
	if len(found) > 0 && found[len(found)-1].isCutOff {
		p.unreadable(text, "a quote in the line is never closed", true)
		return true
	}
	flat := p.newFlat()
	hasTime := false
	for _, pair := range found {
		flat.addKey(pair.key)
		flat.text = appendPairValue(flat.text, pair.value)
		meaning := p.keys.meaning(pair.key)
		hasTime = hasTime || meaning.rank > 0 && (meaning.field == model.Timestamp || meaning.field == model.ReceivedAt)
	}
	at, prose := p.cutTime(prose)
	if at != nil && !hasTime {
		flat.add([]byte("timestamp"), jsonscan.AppendString(nil, at))
	}
	if len(prose) > 0 {
		flat.addNew([]byte(source.MessageKey), jsonscan.AppendString(nil, prose))
	}
	if len(found) > 0 {
		p.shippedBy("key=value")
	}
	p.inner(flat.close(), inText)
	return true
}

// holdsPairs reports whether a JSON string is a line that pairs would read.
func (p *Parser) holdsPairs(raw []byte) bool {
	if bytes.IndexByte(raw, '=') < 0 && !bytes.Contains(raw, []byte(`\u003d`)) {
		return false
	}
	found, _ := splitPairs(jsonscan.Text(raw))
	return p.isLogLine(found)
}

// isLogLine reports whether pairs name a request, or may give a record under the user's description.
func (p *Parser) isLogLine(found []pair) bool {
	for _, pair := range found {
		meaning := p.keys.meaning(pair.key)
		if meaning.rank > 0 && (meaning.field == model.RequestID || meaning.field == model.Tool && len(p.file.Descriptions) > 0) {
			return true
		}
	}
	return len(found) > 0 && p.file.hasDescription(func(d *source.Description) bool {
		return !d.IsBare || d.IsSelective()
	})
}

func (f *File) hasDescription(test func(*source.Description) bool) bool {
	return slices.ContainsFunc(f.Descriptions, test) || slices.ContainsFunc(f.Leftovers, test)
}

// splitPairs returns a line's pairs, and the words around them. It returns none if an
// object stands on its own in the line, for that is the record.
func splitPairs(text []byte) (found []pair, prose []byte) {
	for rest := bytes.TrimSpace(text); len(rest) > 0; rest = bytes.TrimLeft(rest, " \t") {
		key := bytes.TrimLeft(rest, "[({")
		size := len(key) - len(bytes.TrimLeftFunc(key, isKeyRune))
		if size > 0 && size < len(key) && key[size] == '=' {
			next := pair{key: key[:size]}
			next.value, rest, next.isCutOff = cutPairValue(key[size+1:])
			found = append(found, next)
			continue
		}
		word := rest[:indexOrEnd(rest, " \t")]
		if bytes.Contains(word, []byte(`{"`)) {
			return nil, nil
		}
		prose, rest = append(append(prose, word...), ' '), rest[len(word):]
	}
	return found, bytes.TrimSpace(prose)
}

func isKeyRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '-' || r == '.' || r == '@'
}

func indexOrEnd(text []byte, chars string) int {
	at := bytes.IndexAny(text, chars)
	if at < 0 {
		return len(text)
	}
	return at
}

func cutPairValue(text []byte) (value, rest []byte, isCutOff bool) {
	if len(text) == 0 {
		return nil, nil, false
	}
	switch text[0] {
	case '"', '\'':
		for i := 1; i < len(text); i++ {
			switch text[i] {
			case '\\':
				i++
			case text[0]:
				return text[:i+1], bytes.TrimLeft(text[i+1:], ",;])}"), false
			}
		}
		return text, nil, true
	case '{', '[':
		end, fault := jsonscan.Value(text, 0)
		if fault == jsonscan.None {
			return text[:end], bytes.TrimLeft(text[end:], ",;])}"), false
		}
		if fault == jsonscan.Short && len(text) > 1 {
			return text, nil, true
		}
	}
	end := indexOrEnd(text, " \t")
	return bytes.TrimRight(text[:end], ",;])}"), text[end:], false
}

func appendPairValue(out, value []byte) []byte {
	switch {
	case slices.Contains([]string{"", "null", "None", "<nil>"}, string(value)):
		return append(out, "null"...)
	case (value[0] == '"' || value[0] == '{' || value[0] == '[') && jsonscan.IsValue(value):
		return append(out, value...)
	case value[0] == '"' || value[0] == '\'':
		return jsonscan.AppendString(out, value[1:len(value)-1])
	}
	return jsonscan.AppendString(out, value)
}

// cutTime takes a date and time of up to three words off the front of a line's prose.
func (p *Parser) cutTime(prose []byte) (at, rest []byte) {
	words := bytes.SplitN(prose, []byte(" "), 4)
	for n := min(len(words), 3); n > 0; n-- {
		at = bytes.Trim(bytes.Join(words[:n], []byte(" ")), "[]:")
		_, ok := p.clock.parse(at)
		if ok && bytes.Contains(at, []byte(":")) {
			return at, bytes.Join(words[n:], []byte(" "))
		}
	}
	return nil, prose
}
