package jsonscan

import (
	"bytes"
	"fmt"
	"iter"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// unescaped maps the byte after a backslash to the byte that it stands for.
var unescaped = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// Explain puts a fault at data[at] into words.
func (f Fault) Explain(data []byte, at int) string {
	switch f {
	case Short:
		return "the JSON is cut off"
	case Deep:
		return fmt.Sprintf("the JSON nests deeper than %d levels", MaxDepth)
	}
	found, _ := utf8.DecodeRune(data[at:])
	column := at - bytes.LastIndexByte(data[:at], '\n')
	return fmt.Sprintf("the JSON is malformed: unexpected %q in column %d", found, column)
}

// Elements yields the offset and text of each element of an array, as far as
// the array is well formed.
func Elements(data []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		if !is(data, 0, '[') {
			return
		}
		for i := 0; i == 0 || is(data, i, ','); {
			start := Space(data, i+1)
			end, fault := Value(data, start)
			if fault != None || !yield(start, data[start:end]) {
				return
			}
			i = Space(data, end)
		}
	}
}

// Members returns those of an object, as far as it is well formed, and none
// for any other value.
func Members(data []byte) []Member {
	var members []Member
	if is(data, 0, '{') {
		Object(data, 0, &members)
	}
	return members
}

// Text returns what a scanned string says, and any other value as written. It
// copies only a string that has an escape.
func Text(raw []byte) []byte {
	if len(raw) < 2 || raw[0] != '"' {
		return raw
	}
	return Unescape(raw[1 : len(raw)-1])
}

// Unescape resolves the escapes in the inside of a scanned string.
func Unescape(s []byte) []byte {
	at := bytes.IndexByte(s, '\\')
	if at < 0 {
		return s
	}
	out := make([]byte, 0, len(s))
	for ; at >= 0; at = bytes.IndexByte(s, '\\') {
		out, s = append(out, s[:at]...), s[at:]
		r, size := NextRune(s)
		out, s = utf8.AppendRune(out, r), s[size:]
	}
	return append(out, s...)
}

// NextRune returns the first character of the inside of a scanned string, and the size of its
// spelling. Half a surrogate pair is returned as it is.
func NextRune(s []byte) (r rune, size int) {
	if s[0] != '\\' {
		return utf8.DecodeRune(s)
	}
	if s[1] != 'u' {
		return rune(unescaped[s[1]]), 2
	}
	r = codeUnit(s)
	if utf16.IsSurrogate(r) && bytes.HasPrefix(s[6:], []byte(`\u`)) {
		pair := utf16.DecodeRune(r, codeUnit(s[6:]))
		if pair != utf8.RuneError {
			return pair, 12
		}
	}
	return r, 6
}

// AppendString appends s as a JSON string, escaping only what JSON requires.
func AppendString[S string | []byte](out []byte, s S) []byte {
	out = append(out, '"')
	for i := range len(s) {
		out = AppendByte(out, s[i])
	}
	return append(out, '"')
}

// AppendByte appends one byte of a string, escaped if JSON requires it.
func AppendByte(out []byte, c byte) []byte {
	if c >= ' ' && c != '"' && c != '\\' {
		return append(out, c)
	}
	return appendEscape(out, c)
}

func appendEscape(out []byte, c byte) []byte {
	short := strings.IndexByte("\"\\\b\f\n\r\t", c)
	if short >= 0 {
		return append(out, '\\', `"\bfnrt`[short])
	}
	return fmt.Appendf(out, `\u%04x`, c)
}

// RepeatedKey finds the first key that an object anywhere in a scanned value
// has twice. It returns the offset of the second, or -1.
func RepeatedKey(data []byte) (key string, at int) {
	for start, element := range Elements(data) {
		key, at := RepeatedKey(element)
		if at >= 0 {
			return key, start + at
		}
	}
	seen := map[string]bool{}
	for _, m := range Members(data) {
		key := string(Unescape(m.Key(data)))
		if seen[key] {
			return key, int(m.KeyStart)
		}
		seen[key] = true
		if key, at := RepeatedKey(m.Value(data)); at >= 0 {
			return key, int(m.Start) + at
		}
	}
	return "", -1
}

func codeUnit(escape []byte) (r rune) {
	for _, c := range escape[2:6] {
		r = r<<4 | hexDigit(c)
	}
	return r
}

func hexDigit(c byte) rune {
	switch {
	case c-'0' <= 9:
		return rune(c - '0')
	case c|0x20-'a' <= 5:
		return rune(c | 0x20 - 'a' + 10)
	}
	return -1
}
