package secret

import (
	"encoding/binary"
	"math/bits"
	"sync"
)

const (
	stride  = 16 // So many bytes are ruled out by one branch.
	buckets = 32
)

// A probe says that a family's anchor may start at an offset from two pairs.
type probe struct {
	family *family
	offset int
	// window has the two pairs under a mask that leaves out case and padding. It tells the probes of a bucket apart.
	window, mask uint32
}

func newProbe(family *family, window string, offset int) probe {
	p := probe{family: family, offset: offset}
	for place := range len(window) {
		if window[place] != 0 {
			p.mask |= (0xff &^ caseBit) << (8 * place)
		}
	}
	p.window = binary.LittleEndian.Uint32([]byte(window)) & p.mask
	return p
}

// A filter rules out the text in which no anchor can begin.
type filter struct {
	// Bit b is set where the pair is the first, or the second, of a probe in bucket b.
	pairs [1 << 16][2]uint32
	// byInitial holds the families by their anchor's first byte, in lower case.
	byInitial [256][]*family
	probes    [buckets][]probe
}

var theFilter = sync.OnceValue(newFilter)

func newFilter() *filter {
	f := new(filter)
	for i := range families {
		family := &families[i]
		initial := family.anchor[0] | caseBit
		f.byInitial[initial] = append(f.byInitial[initial], family)
		// Pairs are read at even places only, so an anchor needs one window of
		// four bytes for an even start, and one for an odd.
		padded := "\x00" + family.anchor + "\x00"
		from := min(len(family.anchor)-3, 1)
		for parity := range 2 {
			bucket := (2*i + parity) % buckets
			window := padded[from+parity:][:4]
			f.allow(window[:2], 0, 1<<bucket, family.anyCase)
			f.allow(window[2:], 1, 1<<bucket, family.anyCase)
			f.probes[bucket] = append(f.probes[bucket], newProbe(family, window, 1-from-parity))
		}
	}
	return f
}

// allow marks every spelling of a pair; a zero byte stands for any byte.
func (f *filter) allow(pair string, place int, bit uint32, anyCase bool) {
	spellings := func(c byte) (all []uint16) {
		for b := range uint16(256) {
			if c == 0 || byte(b) == c || anyCase && isLetter(c) && byte(b)|caseBit == c {
				all = append(all, b)
			}
		}
		return all
	}
	seconds := spellings(pair[1])
	for _, first := range spellings(pair[0]) {
		for _, second := range seconds {
			f.pairs[first|second<<8][place] |= bit
		}
	}
}

// skip returns the first block from i on that may hold an anchor.
func (f *filter) skip(text []byte, i int) int {
	t := &f.pairs
	for ; i+stride+2 <= len(text); i += stride {
		s := (*[stride + 2]byte)(text[i : i+stride+2 : i+stride+2])
		p := func(at int) uint32 {
			return t[binary.LittleEndian.Uint16(s[at:])][0] & t[binary.LittleEndian.Uint16(s[at+2:])][1]
		}
		if p(0)|p(2)|p(4)|p(6) != 0 || p(8)|p(10)|p(12)|p(14) != 0 {
			break
		}
	}
	return i
}

// examine tries the families whose pairs lie in one block.
func (f *filter) examine(hits []Hit, text []byte, block int) []Hit {
	for i := block; i < block+stride; i += 2 {
		window := binary.LittleEndian.Uint32(text[i:])
		first, second := uint16(window), uint16(window>>16)
		for found := f.pairs[first][0] & f.pairs[second][1]; found != 0; found &= found - 1 {
			for _, p := range f.probes[bits.TrailingZeros32(found)] {
				if window&p.mask == p.window {
					hits = p.family.try(hits, text, i+p.offset)
				}
			}
		}
	}
	return hits
}

// tryAll tries every family at one place, without the table of pairs.
func (f *filter) tryAll(hits []Hit, text []byte, at int) []Hit {
	for _, family := range f.byInitial[text[at]|caseBit] {
		hits = family.try(hits, text, at)
	}
	return hits
}
