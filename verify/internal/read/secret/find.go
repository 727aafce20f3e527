// Package secret finds credentials and private data in text, and masks them.
//
// Every byte of every file passes through Find, so it works in two steps. A
// table of byte pairs, consulted at every second byte, rules out nearly all
// text. Where two neighbouring pairs could belong to a family's anchor, that
// family looks at the text itself.
package secret

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
)

// A Hit is one credential, or one piece of private data.
type Hit struct {
	Start, End int
	Kind       string // It has its article, as in "a GitHub token".
}

// Find returns the credentials in text, in order and without overlap.
func Find(text []byte) []Hit { return inAnySpelling(text, findAsWritten) }

func findAsWritten(text []byte) []Hit {
	f := theFilter()
	var hits []Hit
	// The first and last pairs have no neighbour, so the edges go unfiltered.
	const edge = 2
	for at := range min(edge, len(text)) {
		hits = f.tryAll(hits, text, at)
	}
	i := 0
	for ; ; i += stride {
		i = f.skip(text, i)
		if i+stride+2 > len(text) {
			break
		}
		hits = f.examine(hits, text, i)
	}
	for at := max(i-edge, edge); at < len(text); at++ {
		hits = f.tryAll(hits, text, at)
	}
	return merge(hits)
}

// MayBegin is false only if Find would see no credential's anchor in text[from:to].
func MayBegin(text []byte, from, to int) bool {
	f := theFilter()
	end := to + stride + 2
	if from < 1 || end > len(text) || bytes.Contains(text[from:to], escapeStart) {
		return true
	}
	for i := from - 1; ; i += stride {
		i = f.skip(text[:end], i)
		if i > to {
			return false
		}
		if len(f.examine(nil, text, i)) > 0 {
			return true
		}
	}
}

// try adds the credential of this family whose anchor begins at text[at], if there is one.
func (f *family) try(hits []Hit, text []byte, at int) []Hit {
	after := at + len(f.anchor)
	if at < 0 || after > len(text) || text[at]|caseBit != f.anchor[0]|caseBit {
		return hits
	}
	if string(text[at:after]) != f.anchor && (!f.anyCase || !bytes.EqualFold(text[at:after], []byte(f.anchor))) {
		return hits
	}
	for _, found := range f.match(text, at, after) {
		hits = append(hits, Hit{Start: found.start, End: found.end, Kind: f.kind})
	}
	return hits
}

// merge sorts the hits, and makes one of those that overlap.
func merge(hits []Hit) []Hit {
	slices.SortFunc(hits, func(a, b Hit) int { return cmp.Or(a.Start-b.Start, cmp.Compare(a.Kind, b.Kind)) })
	merged := hits[:0]
	for _, hit := range hits {
		last := len(merged) - 1
		if last >= 0 && hit.Start < merged[last].End {
			merged[last].End = max(merged[last].End, hit.End)
		} else {
			merged = append(merged, hit)
		}
	}
	return merged
}

// HasAnchor reports whether a text has a word from which Find would look for a credential.
func HasAnchor(text string) bool {
	lower := strings.ToLower(text)
	return strings.Contains(text, string(escapeStart)) || slices.ContainsFunc(families, func(f family) bool {
		return strings.Contains(text, f.anchor) || f.anyCase && strings.Contains(lower, f.anchor)
	})
}
