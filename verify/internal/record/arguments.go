package record

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash/maphash"
	"slices"
	"unicode/utf16"

	"github.com/govverify/govverify/verify/internal/jsonscan"
)

const digestSize = 8

// Fits reports whether an arrival's arguments hash to a decision's
// arguments_hash by any known recipe.
func Fits(arrival, decision *Record) bool {
	for rest := arrival.Arguments; len(rest) >= digestSize; rest = rest[digestSize:] {
		if string(rest[:digestSize]) == string(decision.Arguments) {
			return true
		}
	}
	return false
}

// appendClaimed keeps a decision's arguments_hash. One that is no SHA-256 fits nothing.
func appendClaimed(out, text []byte) []byte {
	const digits = 2 * sha256.Size
	var sum [sha256.Size]byte
	if len(text) == len("sha256:")+digits && (string(text[:7]) == "sha256:" || string(text[:7]) == "SHA256:") {
		text = text[7:]
	}
	if len(text) == digits {
		_, _ = hex.Decode(sum[:], text) // what is not hex leaves zeros
	}
	return appendDigest(out, &sum)
}

func appendDigest(out []byte, sum *[sha256.Size]byte) []byte {
	return binary.LittleEndian.AppendUint64(out, maphash.Bytes(seed, sum[:]))
}

// An escaping is one way to write the characters that JSON leaves a choice about.
type escaping uint8

const (
	asUTF8  escaping = iota // JavaScript, and Python with ensure_ascii off
	asASCII                 // Python
	asHTML                  // Go
)

// A hasher writes arguments with sorted keys, compact and with Python's spaces.
type hasher struct {
	compact, spaced []byte
	members         []jsonscan.Member
	escaping        escaping
	hasChoice       bool // some character could be written in another way
}

// appendRecipes adds a digest for each way in which the arguments may have been hashed.
func (h *hasher) appendRecipes(out, raw []byte) []byte {
	if inner := embedded(raw); len(inner) != len(raw) {
		sum := sha256.Sum256(inner)
		out = h.appendRecipes(appendDigest(out, &sum), inner)
	}
	h.hasChoice = false
	for h.escaping = asUTF8; h.escaping == asUTF8 || h.hasChoice && h.escaping <= asHTML; h.escaping++ {
		h.compact, h.spaced = h.compact[:0], h.spaced[:0]
		h.value(raw)
		compact, spaced := sha256.Sum256(h.compact), sha256.Sum256(h.spaced)
		out = appendDigest(appendDigest(out, &compact), &spaced)
	}
	return out
}

func (h *hasher) value(raw []byte) {
	switch raw[0] {
	case '{':
		h.object(raw)
	case '[':
		h.mark('[')
		first := true
		for _, element := range jsonscan.Elements(raw) {
			if !first {
				h.separate(',')
			}
			h.value(element)
			first = false
		}
		h.mark(']')
	case '"':
		h.text(raw)
	default:
		h.write(raw)
	}
}

func (h *hasher) object(raw []byte) {
	base := len(h.members)
	jsonscan.Object(raw, 0, &h.members)
	members := h.members[base:]
	slices.SortStableFunc(members, func(a, b jsonscan.Member) int {
		return bytes.Compare(jsonscan.Unescape(a.Key(raw)), jsonscan.Unescape(b.Key(raw)))
	})
	h.mark('{')
	for i, m := range members {
		if i > 0 {
			h.separate(',')
		}
		h.text(raw[m.KeyStart-1 : m.KeyEnd+1])
		h.separate(':')
		h.value(m.Value(raw))
	}
	h.mark('}')
	h.members = h.members[:base]
}

var hasChoice = func() (table [256]bool) {
	for c := range table {
		table[c] = c > '~' || c == '\\' || c == '<' || c == '>' || c == '&'
	}
	return table
}()

func (h *hasher) text(raw []byte) {
	if !slices.ContainsFunc(raw, func(c byte) bool { return hasChoice[c] }) {
		h.write(raw)
		return
	}
	h.hasChoice = true
	var out []byte
	for _, r := range string(jsonscan.AppendString(nil, jsonscan.Text(raw))) {
		if h.escaping == asASCII && r > '~' || h.escaping == asHTML && bytes.ContainsRune([]byte("<>&\u2028\u2029"), r) {
			for _, unit := range utf16.AppendRune(nil, r) {
				out = fmt.Appendf(out, `\u%04x`, unit)
			}
		} else {
			out = append(out, string(r)...)
		}
	}
	h.write(out)
}

func (h *hasher) write(s []byte) {
	h.compact, h.spaced = append(h.compact, s...), append(h.spaced, s...)
}

func (h *hasher) mark(c byte) { h.compact, h.spaced = append(h.compact, c), append(h.spaced, c) }

func (h *hasher) separate(c byte) {
	h.compact, h.spaced = append(h.compact, c), append(h.spaced, c, ' ')
}
