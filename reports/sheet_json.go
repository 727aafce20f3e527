package reports

import (
	"bufio"
	"encoding/json"
	"strconv"
	"time"
	"unicode"
	"unicode/utf8"
)

// A jsonSheet writes each line as one JSON object. It does not use encoding/json, whose
// reflection would take longer than all the rest of a query.
type jsonSheet struct {
	out *bufio.Writer
	// keys has what stands before each column's value, such as `,"tool":`.
	keys   []string
	column int
	line   []byte
}

func newJSONSheet(out *bufio.Writer, columns []string) *jsonSheet {
	s := &jsonSheet{out: out}
	opening := "{"
	for _, name := range columns {
		s.keys = append(s.keys, opening+string(appendJSONText(nil, name))+":")
		opening = ","
	}
	return s
}

// key returns the line with the next column's key.
func (s *jsonSheet) key() []byte {
	s.column++
	return append(s.line, s.keys[s.column-1]...)
}

func (s *jsonSheet) text(value string)    { s.line = appendJSONText(s.key(), value) }
func (s *jsonSheet) list(items []string)  { s.line = appendJSONList(s.key(), items) }
func (s *jsonSheet) flag(value bool)      { s.line = strconv.AppendBool(s.key(), value) }
func (s *jsonSheet) number(n json.Number) { s.line = append(s.key(), n...) }
func (s *jsonSheet) json(value []byte)    { s.line = appendJSON(s.key(), value) }
func (s *jsonSheet) flush() error         { return nil }

func (s *jsonSheet) time(t time.Time) {
	if t.IsZero() {
		s.json(nil)
		return
	}
	s.line = append(s.key(), '"')
	s.line = t.AppendFormat(s.line, time.RFC3339Nano)
	s.line = append(s.line, '"')
}

func (s *jsonSheet) endLine() error {
	s.line = append(s.line, "}\n"...)
	_, err := s.out.Write(s.line)
	s.line = s.line[:0]
	s.column = 0
	return err
}

// appendJSONText appends a JSON string, with an escape for all that a terminal would act on.
func appendJSONText(out []byte, text string) []byte {
	out = append(out, '"')
	if needsNoEscape(text) {
		return append(append(out, text...), '"')
	}
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case unicode.IsGraphic(r):
			out = utf8.AppendRune(out, r)
		default:
			out = append(out, jsonEscape(r)...)
		}
	}
	return append(out, '"')
}

func needsNoEscape(text string) bool {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			return false
		}
	}
	return true
}

func appendJSONList(out []byte, items []string) []byte {
	out = append(out, '[')
	for i, item := range items {
		if i > 0 {
			out = append(out, ',')
		}
		out = appendJSONText(out, item)
	}
	return append(out, ']')
}

// appendJSON appends a value that is on one line, with an escape for all that a terminal would act on.
func appendJSON(out, value []byte) []byte {
	if value == nil {
		return append(out, "null"...)
	}
	if isPrintableASCII(value) {
		return append(out, value...)
	}
	return append(out, replaceRunes(string(value), isInvisible, jsonEscape)...)
}

func isPrintableASCII[T string | []byte](text T) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return true
}

// cellText returns what a JSON string says, nothing for null, and any other value as JSON.
func cellText(value []byte) string {
	var text string
	switch {
	case value == nil || string(value) == "null":
		return ""
	case value[0] == '"' && json.Unmarshal(value, &text) == nil:
		return text
	}
	return string(appendJSON(nil, value))
}
