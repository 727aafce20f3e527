package unread

import (
	"bytes"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/govverify/govverify/verify/internal/read/record"
)

const (
	// shortID is the length below which an ID counts only under a key that holds IDs.
	shortID = 8
	// maxPaths is how many of a line's mentions get the whole path of their key.
	maxPaths = 16
)

// A mention is one ID in a line.
type mention struct {
	id []byte
	// key is the key or the path that holds the ID, and run the line's run ID. Either may be empty.
	key, run string
	// denies says that the line reads as a denial of the request.
	denies bool
}

// A finder looks for the IDs of denials in lines. It is not safe for concurrent use.
type finder struct {
	denials   *filter
	unescaped []byte
	starts    []int
	found     []mention
}

// inToken marks the bytes that may not stand next to an ID that is named as a whole token.
var inToken = func() (table [256]bool) {
	for c := range table {
		table[c] = c == '_' || c == '-' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
	}
	return table
}()

// find returns the mentions in a line, which are valid until the next call.
func (f *finder) find(line []byte) []mention {
	f.found = f.found[:0]
	f.search(line)
	if hasEscape(line) {
		f.unescaped = appendUnescaped(f.unescaped[:0], line)
		if len(f.unescaped) != len(line) {
			f.search(f.unescaped)
		}
	}
	if record.MayDeny(line) && saysDenied(line) {
		f.searchDenial(line)
	}
	if len(f.found) > 0 {
		run := runOf(line)
		for i := range f.found {
			f.found[i].run = run
		}
	}
	return f.found
}

// search tries every stretch that neither begins nor ends inside a token, since
// an ID may itself hold dots, colons, slashes or spaces.
func (f *finder) search(text []byte) {
	longest := int(f.denials.longest.Load())
	if longest == 0 {
		return
	}
	if len(text) > record.MaxID && f.denials.hasAbridged.Load() {
		f.searchLong(text)
	}
	starts := f.starts[:0]
	for at := 0; at < len(text); {
		if text[at] != ' ' && text[at] != '"' {
			starts = append(starts, at)
		}
		first := at
		for at < len(text) && inToken[text[at]] {
			at++
		}
		if at == first {
			at++
			if text[first] == '"' {
				starts = starts[:0] // No ID reaches across a quotation mark.
			}
			if text[first] == ' ' || at < len(text) && inToken[text[at]] {
				continue
			}
		}
		for len(starts) > 0 && at-starts[0] > longest {
			starts = starts[1:]
		}
		for _, start := range starts {
			if f.denials.mayHave(text[start:at]) {
				f.add(text, start, at)
			}
		}
		if len(starts) == 0 {
			starts = f.starts[:0]
		} else if cap(starts) > cap(f.starts) {
			f.starts = starts
		}
	}
}

func (f *finder) add(text []byte, start, end int) {
	id := text[start:end]
	recent := f.found[max(0, len(f.found)-maxPaths):]
	if slices.ContainsFunc(recent, func(m mention) bool { return bytes.Equal(m.id, id) }) {
		return
	}
	key := keyBefore(text[:start])
	if len(id) < shortID && (!holdsIDs(key) || !endsValue(text[end:])) {
		return
	}
	if len(f.found) < maxPaths {
		path := pathTo(text, start)
		if path != "" {
			key = path
		}
	}
	f.found = append(f.found, mention{id: id, key: key})
}

func hasEscape(line []byte) bool {
	return slices.ContainsFunc([]byte{'\\', '%', 0x1b, 0}, func(c byte) bool { return bytes.IndexByte(line, c) >= 0 })
}

// appendUnescaped undoes what may glue an ID to its neighbours, or spell it in
// another way: the escapes of JSON and of URLs, a terminal's colours, and the
// zero bytes of wide characters that were appended to a file in UTF-8.
func appendUnescaped(out, text []byte) []byte {
	for len(text) > 0 {
		r, size := unescape(text)
		switch {
		case text[0] == 0:
			text = text[1:]
		case size == 0:
			out, text = append(out, text[0]), text[1:]
		default:
			out, text = utf8.AppendRune(out, r), text[size:]
		}
	}
	return out
}

// unescape reads an escape at the start of a text. Its size is 0 if there is none.
func unescape(text []byte) (r rune, size int) {
	switch text[0] {
	case '%':
		return hexadecimal(text, len("%"), len("%2F"))
	case 0x1b:
		return ' ', colourEnd(text, 1)
	case '\\':
		// Text that was quoted twice has more backslashes.
		after := len(text) - len(bytes.TrimLeft(text[:min(len(text), 8)], `\`)) - max(len(text)-8, 0)
		if after == len(text) {
			return 0, 0
		}
		if text[after] == 'u' {
			r, size = hexadecimal(text, after+1, after+5)
			if r == 0x1b {
				return ' ', colourEnd(text, size)
			}
			return r, size
		}
		if bytes.IndexByte([]byte("nrtbf"), text[after]) >= 0 {
			return ' ', after + 1
		}
		return rune(text[after]), after + 1
	}
	return 0, 0
}

func hexadecimal(text []byte, from, to int) (r rune, size int) {
	if to > len(text) {
		return 0, 0
	}
	n, err := strconv.ParseUint(string(text[from:to]), 16, 16)
	if err != nil {
		return 0, 0
	}
	return rune(n), to
}

// colourEnd returns where a colour code such as "[1;31m" ends, or from if there is none.
func colourEnd(text []byte, from int) int {
	rest := text[from:]
	if !bytes.HasPrefix(rest, []byte("[")) {
		return from
	}
	rest = bytes.TrimLeft(rest[1:], "0123456789;")
	if !bytes.HasPrefix(rest, []byte("m")) {
		return from
	}
	return len(text) - len(rest) + 1
}
