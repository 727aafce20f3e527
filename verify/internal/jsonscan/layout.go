package jsonscan

import "encoding/binary"

// glueSize is the longest stretch between two values that a Layout can hold.
const glueSize = 32

// A Layout is an object without its values: the keys, in order, with the
// punctuation and space around them. The lines of a log mostly share one, and
// comparing against it is much cheaper than scanning and looking up each key.
type Layout struct{ glue []glue }

type glue struct {
	words, masks     [glueSize / 8]uint64
	size             int
	keyStart, keyEnd int32
}

// Learn takes the layout of a scanned object that starts at data[0], and reports whether it could.
func (l *Layout) Learn(data []byte, members []Member) bool {
	l.glue = l.glue[:0]
	after := int32(0)
	for _, m := range members {
		if m.Start-after > glueSize {
			l.glue = l.glue[:0]
			return false
		}
		g := glue{size: int(m.Start - after), keyStart: m.KeyStart - after, keyEnd: m.KeyEnd - after}
		for i, c := range data[after:m.Start] {
			g.words[i/8] |= uint64(c) << (i % 8 * 8)
			g.masks[i/8] |= 0xff << (i % 8 * 8)
		}
		l.glue, after = append(l.glue, g), m.End
	}
	return len(l.glue) > 0
}

// Match scans as Object does from data[0], if the object has this layout, and
// otherwise returns -1. It may look at, and never relies on, data's spare capacity.
func (l *Layout) Match(data []byte, members *[]Member) (end int) {
	if len(l.glue) == 0 || cap(data)-len(data) < glueSize {
		return -1
	}
	if cap(*members) < len(l.glue) {
		*members = make([]Member, len(l.glue))
	}
	found, padded := (*members)[:len(l.glue)], data[:len(data)+glueSize]
	i := 0
	for n := range l.glue {
		g := &l.glue[n]
		if i >= len(data) {
			return -1
		}
		next := (*[glueSize]byte)(padded[i:])
		if (binary.LittleEndian.Uint64(next[:])^g.words[0])&g.masks[0]|(binary.LittleEndian.Uint64(next[8:])^g.words[1])&g.masks[1]|
			(binary.LittleEndian.Uint64(next[16:])^g.words[2])&g.masks[2]|(binary.LittleEndian.Uint64(next[24:])^g.words[3])&g.masks[3] != 0 {
			return -1
		}
		at, start := int32(i), i+g.size
		var fault Fault
		if !is(data, start, '"') {
			i, fault = value(data, start, 1)
		} else if i = plain(padded, start+1); is(data, i, '"') {
			i++
		} else {
			i, fault = text(data, start+1)
		}
		if fault != None {
			return -1
		}
		found[n] = Member{at + g.keyStart, at + g.keyEnd, int32(start), int32(i)}
	}
	if i = Space(data, i); !is(data, i, '}') {
		return -1
	}
	*members = found
	return i + 1
}
