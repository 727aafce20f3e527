package jsonscan

import (
	"bytes"
	"unicode/utf8"
)

// AppendCompact appends a scanned value with no white space, and with each string written
// in one way, as valid UTF-8. Two spellings of one string then give the same bytes.
func AppendCompact(out, value []byte) []byte {
	return AppendRewritten(out, value, func(text []byte) []byte { return text })
}

// AppendRewritten is AppendCompact, with each string and key passed through rewrite.
func AppendRewritten(out, value []byte, rewrite func(text []byte) []byte) []byte {
	for i := Space(value, 0); i < len(value); i = Space(value, i) {
		if value[i] != '"' {
			out = append(out, value[i])
			i++
			continue
		}
		end, fault := Value(value, i)
		if fault != None {
			return append(out, value[i:]...)
		}
		text := Text(value[i:end])
		if !utf8.Valid(text) {
			text = bytes.ToValidUTF8(text, []byte("\ufffd"))
		}
		out = AppendString(out, rewrite(text))
		i = end
	}
	return out
}
