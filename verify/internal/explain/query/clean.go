package query

import (
	"encoding/json"
	"strings"

	"github.com/govverify/govverify/verify/internal/read/jsonscan"
	"github.com/govverify/govverify/verify/internal/read/secret"
)

// isPlain reports whether a text is printable ASCII with no backslash, and so says what it shows.
func isPlain(text []byte) bool {
	for _, c := range text {
		if c < ' ' || c > '~' || c == '\\' {
			return false
		}
	}
	return true
}

// A cleaner masks secrets, and makes text valid UTF-8. One goroutine uses it.
type cleaner struct{ screen *secret.Screen }

func (c cleaner) isClean(text []byte) bool { return isPlain(text) && c.screen.IsClean(text) }

func (c cleaner) text(text string) string {
	if text == "" || c.isClean([]byte(text)) {
		return text
	}
	return c.screen.Mask(strings.ToValidUTF8(text, "\ufffd"))
}

// bytes is text for what is nearly always clean, and is then returned as it is.
func (c cleaner) bytes(text []byte) []byte {
	if c.isClean(text) {
		return text
	}
	return []byte(c.text(string(text)))
}

// json returns a JSON value on one line. It may be the very slice that was given.
func (c cleaner) json(value []byte) []byte {
	// Nearly every value is one of null, {} and [], or says what it shows and has no secret.
	if isPlain(value) && (len(value) <= len("null") || c.screen.IsClean(value)) {
		return value
	}
	return c.rewritten(value)
}

func (c cleaner) rewritten(value []byte) []byte {
	const quoted = `"` + secret.Placeholder + `"`
	// An escape can hide a secret from a search of the JSON, so each string is searched as it reads.
	plain := jsonscan.AppendRewritten(nil, value, func(text []byte) []byte { return []byte(c.text(string(text))) })
	// A password is known only by its key, so the JSON is searched too.
	masked := c.screen.Mask(string(plain))
	if masked == string(plain) {
		return plain
	}
	// A secret that was a number needs quotes now.
	for _, text := range []string{masked, strings.ReplaceAll(masked, `":`+secret.Placeholder, `":`+quoted)} {
		if json.Valid([]byte(text)) {
			return []byte(text)
		}
	}
	switch plain[0] {
	case '{':
		return []byte("{" + quoted + ":null}")
	case '[':
		return []byte("[" + quoted + "]")
	}
	return []byte(quoted)
}

// member returns a JSON value, cleaned as it would be under a key.
func (c cleaner) member(key string, value []byte) []byte {
	object := jsonscan.AppendString([]byte("{"), key)
	object = append(object, ':')
	object = append(object, value...)
	clean := c.json(append(object, '}'))
	return jsonscan.Members(clean)[0].Value(clean)
}
