package jsonscan

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// A Span is a stretch of a text.
type Span struct{ Start, End int32 }

// Of returns the stretch.
func (s Span) Of(text []byte) []byte { return text[s.Start:s.End] }

// Covers reports whether another span lies within this one.
func (s Span) Covers(other Span) bool { return s.Start <= other.Start && other.End <= s.End }

// Overlaps reports whether the spans have a byte in common.
func (s Span) Overlaps(other Span) bool { return s.Start < other.End && other.Start < s.End }

// A Template is an object with holes where its values vary, at any depth. The lines of a log mostly
// share a few, and comparing a line with one is much cheaper than scanning it and looking up each key.
type Template struct {
	// Sample is an object that has the template, and Holes are its values that vary, in order.
	Sample []byte
	Holes  []Span
	// Gaps has the text before each hole, and then the text after the last.
	Gaps []string

	quotedGaps []quotedGap
}

// NewTemplate returns the template of a well-formed object, with no hole.
func NewTemplate(object []byte) *Template { return withHoles(slices.Clone(object), nil) }

func withHoles(sample []byte, holes []Span) *Template {
	t := &Template{Sample: sample, Holes: holes}
	after := int32(0)
	for _, hole := range holes {
		t.quotedGaps = append(t.quotedGaps, newQuotedGap(string(sample[after:hole.Start])))
		t.Gaps, after = append(t.Gaps, string(sample[after:hole.Start])), hole.End
	}
	t.Gaps = append(t.Gaps, string(sample[after:]))
	return t
}

// Match returns the end of the well-formed object that data begins with, if that has the template, and
// otherwise -1. It writes the place of each hole's value into found, which has one element for each.
func (t *Template) Match(data []byte, found []Span) (end int) { return t.MatchFrom(data, found, 0, 0) }

// MatchFrom is Match for a part of the template. It begins with the gap before the nth hole, at offset i, and ends with
// the gap after the last hole for which found has an element.
func (t *Template) MatchFrom(data []byte, found []Span, n, i int) (end int) {
	for end = i; ; n++ {
		n, end = t.matchStrings(data, found, n, end)
		start := end + len(t.Gaps[n])
		if start > len(data) || string(data[end:start]) != t.Gaps[n] {
			return -1
		}
		if n == len(found) {
			return start
		}
		// The depth is that of the deepest hole, so that no line passes here which a scan would refuse.
		var fault Fault
		end, fault = value(data, start, maxHoleDepth)
		if fault != None {
			return -1
		}
		found[n] = Span{int32(start), int32(end)}
	}
}

// A quotedGap is a gap and the quote after it, as blocks of 32 bytes to compare. Only the last needs masks.
type quotedGap struct {
	head         [][4]uint64
	words, masks [4]uint64
	size         int
}

func newQuotedGap(gap string) quotedGap {
	g, text := quotedGap{size: len(gap)}, gap+`"`
	for i := range len(text) {
		if i > 0 && i%32 == 0 {
			g.head, g.words, g.masks = append(g.head, g.words), [4]uint64{}, [4]uint64{}
		}
		g.words[i/8%4] |= uint64(text[i]) << (i % 8 * 8)
		g.masks[i/8%4] |= 0xff << (i % 8 * 8)
	}
	return g
}

// matchStrings matches holes from the nth, at offset i, for as long as they hold plain strings. It calls nothing, and so
// keeps all in registers. It returns where it stopped.
func (t *Template) matchStrings(data []byte, found []Span, n, i int) (stopped, at int) {
	room := data[:cap(data)]
	for ; n < len(found); n++ {
		g := &t.quotedGaps[n]
		if i+g.size+32 > len(room) {
			break
		}
		var differences uint64
		for k := range g.head {
			text, words := (*[32]byte)(room[i+32*k:]), &g.head[k]
			differs := func(w int) uint64 { return binary.LittleEndian.Uint64(text[8*w:]) ^ words[w] }
			differences |= differs(0) | differs(1) | differs(2) | differs(3)
		}
		text := (*[32]byte)(room[i+32*len(g.head):])
		differs := func(w int) uint64 { return (binary.LittleEndian.Uint64(text[8*w:]) ^ g.words[w]) & g.masks[w] }
		if differences|differs(0)|differs(1)|differs(2)|differs(3) != 0 {
			break
		}
		end := plain(room, i+g.size+1)
		if !is(data, end, '"') {
			break
		}
		found[n], i = Span{int32(i + g.size), int32(end + 1)}, end+1
	}
	return n, i
}

// maxHoleDepth is how deep in objects a hole may lie.
const maxHoleDepth = 8

// A Use says what a value of an object is to its reader.
type Use int

// The uses.
const (
	Unused  Use = iota
	Whole       // It is read as one value.
	Entered     // Some value inside it is read.
)

// Widen returns a template that fits a well-formed object as well as all that this one fits, or nil.
// The two may differ in their keys only inside a value that the reader does not enter.
func (t *Template) Widen(object []byte, use func(Span) Use) *Template {
	w := widening{template: t, object: object, use: use}
	if !w.compare(Span{0, int32(len(t.Sample))}, Span{0, int32(len(object))}, 1) {
		return nil
	}
	return withHoles(t.Sample, w.holes)
}

type widening struct {
	template *Template
	object   []byte
	use      func(Span) Use
	holes    []Span
}

// compare adds the holes of one object of the sample, and reports whether the other object has the same keys.
func (w *widening) compare(ours, theirs Span, depth int) bool {
	a, b := Scan(ours.Of(w.template.Sample)), Scan(theirs.Of(w.object))
	if len(a.Members) != len(b.Members) {
		return false
	}
	var afterA, afterB int32
	for i, m := range a.Members {
		n := b.Members[i]
		if !bytes.Equal(a.Text[afterA:m.Start], b.Text[afterB:n.Start]) {
			return false
		}
		afterA, afterB = m.End, n.End
		ourValue := Span{ours.Start + m.Start, ours.Start + m.End}
		if !w.compareValues(ourValue, Span{theirs.Start + n.Start, theirs.Start + n.End}, depth) {
			return false
		}
	}
	return bytes.Equal(a.Text[afterA:], b.Text[afterB:])
}

func (w *widening) compareValues(ours, theirs Span, depth int) bool {
	a, b, use := ours.Of(w.template.Sample), theirs.Of(w.object), w.use(theirs)
	if !slices.ContainsFunc(w.template.Holes, ours.Covers) && bytes.Equal(a, b) {
		return true
	}
	before := len(w.holes)
	mayEnter := a[0] == '{' && b[0] == '{' && use != Whole && depth < maxHoleDepth
	if mayEnter && !slices.Contains(w.template.Holes, ours) && w.compare(ours, theirs, depth+1) {
		return true
	}
	w.holes = append(w.holes[:before], ours)
	return use != Entered || b[0] != '{'
}

// A Place is a position in every object that has one template: so many bytes after so many holes.
type Place struct{ holes, offset int32 }

// PlaceOf returns the place of a position in an object, given its holes. A position inside a hole has none.
func PlaceOf(position int32, found []Span) (_ Place, hasPlace bool) {
	place := Place{offset: position}
	for n, hole := range found {
		if hole.End > position {
			return place, position <= hole.Start
		}
		place = Place{holes: int32(n + 1), offset: position - hole.End}
	}
	return place, true
}

// In returns the position in an object, given its holes.
func (p Place) In(found []Span) int32 {
	if p.holes == 0 {
		return p.offset
	}
	return found[p.holes-1].End + p.offset
}
