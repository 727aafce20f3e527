package secret

import (
	"bytes"
	"encoding/hex"
	"sort"
	"strings"
)

// escapeStart begins the JSON escape of every ASCII character.
var escapeStart = []byte(`\u00`)

// An escape is a character that was spelt as \u00XX.
type escape struct {
	// at is its place in the plain text.
	at int
	// shift is the number of bytes by which the spelt text is longer, up to and with this character.
	shift int
}

// inAnySpelling searches a text as it is written, and again with its escapes turned into characters.
func inAnySpelling(text []byte, search func([]byte) []Hit) []Hit {
	hits := search(text)
	plain, escapes := unescape(text)
	if len(escapes) == 0 {
		return hits
	}
	for _, hit := range search(plain) {
		hits = append(hits, Hit{Start: speltAt(escapes, hit.Start), End: speltAt(escapes, hit.End), Kind: hit.Kind})
	}
	return merge(hits)
}

// unescape replaces the escapes of those characters that a credential or its name can have.
// An escape may have several backslashes, as it does in JSON inside a string.
func unescape(text []byte) (plain []byte, escapes []escape) {
	copied := 0
	for at := 0; ; at++ {
		next := bytes.Index(text[at:], escapeStart)
		if next < 0 {
			break
		}
		at += next
		end := at + len(`\u00XX`)
		var character [1]byte
		_, err := hex.Decode(character[:], text[at+len(escapeStart):min(end, len(text))])
		if err != nil || !isAlphanumeric(character[0]) && strings.IndexByte("-_.~+/=:@ ", character[0]) < 0 {
			continue
		}
		plain = append(plain, bytes.TrimRight(text[copied:at], `\`)...)
		plain = append(plain, character[0])
		copied = end
		escapes = append(escapes, escape{at: len(plain) - 1, shift: copied - len(plain)})
	}
	if len(escapes) == 0 {
		return text, nil
	}
	return append(plain, text[copied:]...), escapes
}

// speltAt turns a place in the plain text into the place in the text as it was spelt.
func speltAt(escapes []escape, at int) int {
	before := sort.Search(len(escapes), func(i int) bool { return escapes[i].at >= at })
	if before == 0 {
		return at
	}
	return at + escapes[before-1].shift
}
