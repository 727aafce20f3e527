package source

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/govverify/govverify/verify/internal/read/record"
)

// ProductsWith returns a bit for each of Products of which an entry with this key may be one.
func ProductsWith(key string) (bits uint64) {
	for _, i := range mentions()[key] {
		isMarked := func(d *Description) bool { return slices.Contains(d.markers(), key) }
		if slices.ContainsFunc(Products()[i].Descriptions(), isMarked) {
			bits |= 1 << i
		}
	}
	return bits
}

// mentions gives the products whose text has a word that could be a marker, so that the others need
// not be compiled. The name of a native field is no marker.
var mentions = sync.OnceValue(func() map[string][]int {
	byWord := map[string][]int{}
	isGap := func(r rune) bool { return strings.ContainsRune(" \n:,{}[]'\"", r) }
	for i, p := range Products() {
		for word := range strings.FieldsFuncSeq(string(p.text), isGap) {
			head, _, _ := strings.Cut(word, ".")
			for _, key := range [...]string{word, head} {
				if !slices.Contains(byWord[key], i) {
					byWord[key] = append(byWord[key], i)
				}
			}
		}
	}
	maps.DeleteFunc(byWord, func(key string, _ []int) bool { return isField(key) })
	return byWord
})

func isField(key string) bool {
	field, found := record.FieldNamed(key)
	return found && !record.SharedFields.Has(field)
}

// markers lists keys of which each described entry has one at its top. Of the keys that
// an alternative needs it takes the longest, as the least likely in another log.
func (d *Description) markers() (keys []string) {
	for _, tests := range d.ofEntry {
		var best Path
		for _, t := range tests {
			if t.needsKey() && t.path.key != "" && !isField(t.path.key) && len(t.path.flat) > len(best.flat) {
				best = t.path
			}
		}
		keys = append(keys, best.key, best.flat)
	}
	return keys
}

// IgnoresBody reports whether a product ignores every entry with this JSON as its body, whatever else it has.
func IgnoresBody(body []byte) bool {
	return slices.ContainsFunc(bodyTests(), func(t *test) bool { return t.accepts(body) })
}

// bodyTests are those of the products whose first description ignores entries by their body alone.
var bodyTests = sync.OnceValue(func() (tests []*test) {
	const body = "body"
	for _, i := range mentions()[body] {
		first := Products()[i].Descriptions()[0]
		if first.Ignores && len(first.where) == 1 && len(first.where[0]) == 1 && first.where[0][0].path.whole == body {
			tests = append(tests, &first.where[0][0])
		}
	}
	return tests
})
