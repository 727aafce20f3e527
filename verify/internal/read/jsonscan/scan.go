// Package jsonscan validates JSON and finds the members of an object in one
// pass, without allocating. It accepts what encoding/json accepts, down to
// MaxDepth, and Python's NaN and Infinity too. It tells text that is cut off from text that is wrong.
package jsonscan

import (
	"encoding/binary"
	"math/bits"
)

// MaxDepth is the deepest nesting that a value may have.
const MaxDepth = 1000

// A Fault is the reason why a scan stopped early.
type Fault uint8

// The ways in which a scan ends.
const (
	None   Fault = iota
	Short        // the text ends inside the value
	Syntax       // a byte cannot stand where it does
	Deep         // the value nests deeper than MaxDepth
)

// A Member locates one key, without its quotes, and its value.
type Member struct{ KeyStart, KeyEnd, Start, End int32 }

// Key returns the member's key as written, escapes included.
func (m Member) Key(data []byte) []byte { return data[m.KeyStart:m.KeyEnd] }

// Value returns the member's value as written.
func (m Member) Value(data []byte) []byte { return data[m.Start:m.End] }

// Value scans the value that starts at data[i]. It returns the offset after
// the value, or that of the fault.
func Value(data []byte, i int) (int, Fault) { return value(data, i, 0) }

// Object scans the object whose brace is data[i] and appends its members. After
// a fault the list holds those that were whole.
func Object(data []byte, i int, members *[]Member) (int, Fault) {
	return object(data, i, 1, members)
}

// Space returns the offset of the first byte from i on that is not white space.
func Space(data []byte, i int) int {
	for i < len(data) && data[i] <= ' ' && 1<<data[i]&uint64(1<<' '|1<<'\n'|1<<'\r'|1<<'\t') != 0 {
		i++
	}
	return i
}

func value(data []byte, i, depth int) (int, Fault) {
	if i >= len(data) {
		return i, Short
	}
	switch data[i] {
	case '"':
		return text(data, i+1)
	case '{':
		return object(data, i, depth+1, nil)
	case '[':
		return array(data, i, depth+1)
	case 't':
		return word(data, i, "true")
	case 'f':
		return word(data, i, "false")
	case 'n':
		return word(data, i, "null")
	case 'N':
		return word(data, i, "NaN")
	}
	return number(data, i)
}

// object is the hot loop of an audit. It spells out the common case, a key and
// a string without escapes, so that a member costs no call.
func object(data []byte, i, depth int, members *[]Member) (int, Fault) {
	if depth > MaxDepth {
		return i, Deep
	}
	i = Space(data, i+1)
	if is(data, i, '}') {
		return i + 1, None
	}
	for {
		if !is(data, i, '"') {
			return stop(data, i)
		}
		var fault Fault
		key := i + 1
		i = plain(data, key)
		if is(data, i, '"') {
			i++
		} else {
			i, fault = text(data, i)
			if fault != None {
				return i, fault
			}
		}
		keyEnd := i - 1
		i = Space(data, i)
		if !is(data, i, ':') {
			return stop(data, i)
		}
		start := Space(data, i+1)
		if is(data, start, '"') {
			i = plain(data, start+1)
			if is(data, i, '"') {
				i++
			} else {
				i, fault = text(data, i)
			}
		} else {
			i, fault = value(data, start, depth)
		}
		if fault != None {
			return i, fault
		}
		if members != nil {
			*members = append(*members, Member{int32(key), int32(keyEnd), int32(start), int32(i)})
		}
		i = Space(data, i)
		if !is(data, i, ',') {
			return closed(data, i, '}')
		}
		i = Space(data, i+1)
	}
}

func array(data []byte, i, depth int) (int, Fault) {
	if depth > MaxDepth {
		return i, Deep
	}
	i = Space(data, i+1)
	if is(data, i, ']') {
		return i + 1, None
	}
	for {
		var fault Fault
		i, fault = value(data, i, depth)
		if fault != None {
			return i, fault
		}
		i = Space(data, i)
		if !is(data, i, ',') {
			return closed(data, i, ']')
		}
		i = Space(data, i+1)
	}
}

// plain skips the bytes of a string that need no thought, eight at a time. It
// stops at a quote, a backslash or a control byte, or in the last seven bytes.
func plain(data []byte, i int) int {
	for ; i+8 <= len(data); i += 8 {
		found := stops(binary.LittleEndian.Uint64(data[i : i+8 : i+8]))
		if found != 0 {
			return i + bits.TrailingZeros64(found)>>3
		}
	}
	return i
}

// ones times a byte gives a word that has that byte in every place.
const ones = 0x0101010101010101

// stops has its lowest bit in the first byte that is a quote, a backslash or a
// control byte. Flipping bit 1 moves the quote next to the control bytes.
func stops(w uint64) uint64 {
	return ((w ^ 2*ones - 0x21*ones) | (w ^ '\\'*ones - ones)) &^ w & (0x80 * ones)
}

// text scans the rest of a string from data[i], which lies inside it.
func text(data []byte, i int) (int, Fault) {
	for {
		i = plain(data, i)
		if i >= len(data) || data[i] < ' ' {
			return stop(data, i)
		}
		switch data[i] {
		case '"':
			return i + 1, None
		case '\\':
			var fault Fault
			i, fault = escape(data, i+1)
			if fault != None {
				return i, fault
			}
		default:
			i++
		}
	}
}

func escape(data []byte, i int) (int, Fault) {
	if is(data, i, 'u') {
		for j := i + 1; j < i+5; j++ {
			if j >= len(data) || hexDigit(data[j]) < 0 {
				return stop(data, j)
			}
		}
		return i + 5, None
	}
	if i >= len(data) || unescaped[data[i]] == 0 {
		return stop(data, i)
	}
	return i + 1, None
}

func number(data []byte, i int) (int, Fault) {
	var fault Fault
	if is(data, i, '-') {
		i++
	}
	if is(data, i, 'I') {
		return word(data, i, "Infinity")
	}
	if is(data, i, '0') {
		i++
	} else {
		i, fault = digits(data, i)
		if fault != None {
			return i, fault
		}
	}
	if is(data, i, '.') {
		i, fault = digits(data, i+1)
		if fault != None {
			return i, fault
		}
	}
	if !is(data, i, 'e') && !is(data, i, 'E') {
		return i, None
	}
	i++
	if is(data, i, '+') || is(data, i, '-') {
		i++
	}
	return digits(data, i)
}

func digits(data []byte, start int) (int, Fault) {
	i := start
	for i < len(data) && data[i]-'0' <= 9 {
		i++
	}
	if i == start {
		return stop(data, i)
	}
	return i, None
}

func word(data []byte, i int, want string) (int, Fault) {
	for j := range len(want) {
		if !is(data, i+j, want[j]) {
			return stop(data, i+j)
		}
	}
	return i + len(want), None
}

func is(data []byte, i int, c byte) bool { return uint(i) < uint(len(data)) && data[i] == c }

// closed expects the bracket that ends an object or an array.
func closed(data []byte, i int, bracket byte) (int, Fault) {
	if is(data, i, bracket) {
		return i + 1, None
	}
	return stop(data, i)
}

// stop gives the fault of a scan that cannot go on at data[i].
func stop(data []byte, i int) (int, Fault) {
	if i >= len(data) {
		return len(data), Short
	}
	return i, Syntax
}
