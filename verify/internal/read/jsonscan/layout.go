package jsonscan

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

const (
	// Reach is the size from which Match declines a text.
	Reach = 4096
	// Room is the capacity that Match needs.
	Room = Reach + 2*maxGap + 8

	// maxGap is the longest stretch between two values that a Layout can hold.
	maxGap = 32
)

// A Layout is an object without its values: the keys, in order, with the
// punctuation and space around them. The lines of a log mostly share one, and
// comparing against it is much cheaper than scanning and looking up each key.
type Layout struct{ gaps []gap }

// A gap is the text between two values, as words to compare under masks.
type gap struct {
	words, masks     [maxGap / 8]uint64
	size             int
	keyStart, keyEnd int32
}

// Learn takes the layout of a scanned object that starts at data[0], and reports whether it could.
func (l *Layout) Learn(data []byte, members []Member) bool {
	l.gaps = l.gaps[:0]
	after := int32(0)
	for _, m := range members {
		if m.Start-after > maxGap {
			l.gaps = l.gaps[:0]
			return false
		}
		g := gap{size: int(m.Start - after), keyStart: m.KeyStart - after, keyEnd: m.KeyEnd - after}
		for i, c := range data[after:m.Start] {
			g.words[i/8] |= uint64(c) << (i % 8 * 8)
			g.masks[i/8] |= 0xff << (i % 8 * 8)
		}
		l.gaps, after = append(l.gaps, g), m.End
	}
	return len(l.gaps) > 0
}

// Match scans as Object does from data[0], if the object has this layout, and
// otherwise returns -1. It also does so unless data is shorter than Reach and its
// capacity is at least Room. It may look at that room, and never relies on it.
func (l *Layout) Match(data []byte, members *[]Member) (end int) {
	if len(l.gaps) == 0 || len(data) >= Reach || cap(data) < Room {
		return -1
	}
	if (binary.LittleEndian.Uint64(data[:8])^l.gaps[0].words[0])&l.gaps[0].masks[0] != 0 {
		return -1
	}
	if cap(*members) < len(l.gaps) {
		*members = make([]Member, len(l.gaps))
	}
	found, view := (*members)[:len(l.gaps)], (*view)(data[:Room])
	backslash := int(min(uint(bytes.IndexByte(data, '\\')), uint(len(data))))
	for n := 0; n < len(found); n++ {
		var at int
		n, at, end = view.matchStrings(l.gaps, found, n, end, backslash)
		if n == len(found) {
			break
		} else if end < 0 || end >= len(data) {
			return -1
		}
		start := end
		var fault Fault
		end, fault = value(data, start, 1)
		if fault != None {
			return -1
		}
		found[n] = Member{int32(at) + l.gaps[n].keyStart, int32(at) + l.gaps[n].keyEnd, int32(start), int32(end)}
	}
	end = Space(data, end)
	if !is(data, end, '}') {
		return -1
	}
	*members = found
	return end + 1
}

// A view is text of a fixed size, so that a masked index needs no bounds check.
type view [Room]byte

// matchStrings matches members from the nth, at offset i, for as long as their values
// are strings of ASCII that end before the first backslash. It calls nothing, and
// so keeps all in registers. It returns the member at which it stopped, the offset of
// that member's gap, and the offset of its value, which is -1 if the gap differs.
func (v *view) matchStrings(all []gap, found []Member, n, i, backslash int) (stopped, at, start int) {
	found = found[:len(all)]
	for ; uint(n) < uint(len(all)); n++ {
		g := &all[n]
		at = i & (Reach - 1)
		text := (*[maxGap]byte)(v[at:][:maxGap])
		differs := func(w int) uint64 { return (binary.LittleEndian.Uint64(text[8*w:]) ^ g.words[w]) & g.masks[w] }
		if differs(0)|differs(1) != 0 || g.size > 16 && differs(2)|differs(3) != 0 {
			return n, at, -1
		}
		start = at + g.size&(2*maxGap-1)
		if v[start] != '"' {
			return n, at, start
		}
		for i = start + 1; uint(i) < Reach; i += 8 {
			// Flipping bit 1 moves the quote next to the control bytes.
			stops := (binary.LittleEndian.Uint64(v[i:i+8:i+8]) ^ 2*ones - 0x21*ones) & (0x80 * ones)
			if stops != 0 {
				i += bits.TrailingZeros64(stops) >> 3 & 7
				break
			}
		}
		if i >= backslash || v[i&(Reach-1)] != '"' {
			return n, at, start
		}
		i++
		found[n] = Member{int32(at) + g.keyStart, int32(at) + g.keyEnd, int32(start), int32(i)}
	}
	return n, at, i
}
