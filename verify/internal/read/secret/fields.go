package secret

import (
	"bytes"
	"slices"
)

// An acceptor says whether a value is a credential, given that its name says so.
type acceptor func(value []byte, isQuoted bool) bool

// field matches what is given for a name that ends with the anchor.
func field(accept acceptor) matcher {
	return func(text []byte, at, after int) []span {
		start := nameStart(text, at)
		if describesDigest(text[start:at]) {
			return nil
		}
		var found []span
		for _, v := range valuesOf(text, span{start, after}) {
			content := v.span.of(text)
			if v.isGuess && !isKey(content, false) {
				continue
			}
			if len(content) > 0 && accept(content, v.isQuoted) && !isHarmless(content) {
				found = append(found, v.span)
			}
		}
		return found
	}
}

// A naming narrows the names that an anchor stands for. It returns where the name ends, or -1.
type naming func(text []byte, at, after int) (end int)

func (n naming) field(accept acceptor) matcher {
	match := field(accept)
	return func(text []byte, at, after int) []span {
		end := n(text, at, after)
		if end < 0 {
			return nil
		}
		return match(text, at, end)
	}
}

// beginningWith takes a name that has one of these words before the anchor,
// which keeps cache_key and next_page_token out. The empty word stands for a
// name that is the anchor alone.
func beginningWith(words ...string) naming {
	mayBeAlone := slices.Contains(words, "")
	return func(text []byte, at, after int) int {
		if !mayBeAlone && isAny(text, at-1, `"`) {
			return -1 // This spares the search at each "key" of OTLP.
		}
		before := bytes.TrimRight(text[max(0, at-16):at], "_-")
		isAlone := len(bytes.Trim(text[nameStart(text, at):at], "-")) == 0 || text[at-1] == '.'
		for _, word := range words {
			if word == "" && isAlone || word != "" && hasSuffixFold(before, word) {
				return after
			}
		}
		return -1
	}
}

// endingIn takes a name that has one of these endings after the anchor.
func endingIn(endings ...string) naming {
	return func(text []byte, _, after int) int {
		end := wordEnd(text[:min(len(text), after+maxName)], after, "_")
		for _, ending := range endings {
			if bytes.EqualFold(text[after:end], []byte(ending)) {
				return end
			}
		}
		return -1
	}
}

// maxName bounds the length of a field's name.
const maxName = 80

// nameStart returns the beginning of the name that goes on at text[at].
func nameStart(text []byte, at int) int {
	start := at
	for start > max(0, at-maxName) && (isAlphanumeric(text[start-1]) || isAny(text, start-1, "_-.")) {
		start--
	}
	return start
}

// describesDigest knows the beginning of a name such as hashed_api_key.
func describesDigest(name []byte) bool {
	lower := bytes.ToLower(name)
	return bytes.Contains(lower, []byte("hash")) && !bytes.Contains(lower, []byte("hashi")) ||
		bytes.Contains(lower, []byte("sha256"))
}
