package record

import (
	"bytes"
	"cmp"
	"hash/maphash"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
)

// A shipper may write a record again with other spaces, escapes or order of keys. It is still a
// copy: were it taken for a second allow, it would excuse a replay.

// CompareContent is 0 for two records whose labels and arguments say the same.
func (m *Matcher) CompareContent(r, s *model.Record) int {
	return cmp.Or(
		compareLabels(r.Party.Label.Text, s.Party.Label.Text, 0),
		compareLabels(r.Event.Label.Text, s.Event.Label.Text, eventHead),
		compareArguments(r.Arguments, s.Arguments),
	)
}

// compareLabels takes two keys, whose fields follow a head of some size.
func compareLabels(a, b string, head int) int {
	if a == b || a[:head] != b[:head] {
		return cmp.Compare(a, b)
	}
	var m Matcher
	aValues, bValues := unpack(a[head:]), unpack(b[head:])
	for field := range model.FieldCount {
		if bytes.Equal(aValues[field], bValues[field]) {
			continue
		}
		order := cmp.Compare(m.spelling(aValues[field]), m.spelling(bValues[field]))
		if order != 0 {
			return order
		}
	}
	return 0
}

// spelling returns one text for all the ways to write a JSON value.
func (m *Matcher) spelling(raw []byte) string {
	if len(raw) == 0 {
		return ""
	}
	return string(m.writer.canonical(raw))
}

func compareArguments(a, b []byte) int {
	if bytes.Equal(a, b) {
		return 0
	}
	aClaims, aClear := splitArguments(a)
	bClaims, bClear := splitArguments(b)
	if len(aClear) == 0 || len(bClear) == 0 {
		return cmp.Or(bytes.Compare(aClaims, bClaims), cmp.Compare(len(aClear), len(bClear)))
	}
	var m Matcher
	return cmp.Or(bytes.Compare(aClaims, bClaims), cmp.Compare(m.valueDigest(aClear), m.valueDigest(bClear)))
}

// MemberDigest stands for a key and its value, however they are spelt. A sum of such digests
// stands for an object, in whatever order.
func (m *Matcher) MemberDigest(key, value []byte) uint64 {
	switch value[0] {
	case '{', '[':
		value = m.writer.canonical(value)
	case '"':
		value = jsonscan.Text(value)
	}
	return maphash.Comparable(seed, [2]uint64{maphash.Bytes(seed, jsonscan.Unescape(key)), maphash.Bytes(seed, value)})
}
