package record

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"hash/maphash"
	"slices"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
)

// A record's Arguments are a count of claimed hashes, their digests, and then what is kept of
// the arguments in clear: their JSON if it is short, or else the byte digested, the digest of
// their value, and the digest of their hash by each recipe.
const (
	digestSize = 8
	// maxKept is the size up to which arguments are kept, and so hashed only until a recipe fits.
	maxKept = 120
	// maxClaims is how many hashes of one record are kept.
	maxClaims = 8
	// digested begins a list of digests. No JSON begins with it.
	digested = 0
)

// A Matcher compares the arguments of records. Its zero value is ready, and it
// is not safe for concurrent use.
type Matcher struct {
	writer  recipeWriter
	digests []byte
	// wasVerbatim says that the last arguments were logged just as they had been hashed.
	wasVerbatim bool
}

// IsHashOnly reports whether a record's Arguments have a hash of the arguments, and not the arguments.
func IsHashOnly(arguments []byte) bool {
	return len(arguments) > 0 && len(arguments) == 1+int(arguments[0])*digestSize
}

// HasClaim reports whether a record has a hash of its arguments that is a SHA-256.
func HasClaim(r *model.Record) bool { return len(r.Arguments) > 0 && r.Arguments[0] > 0 }

// IsEmpty reports whether a record's arguments are an empty object.
func (m *Matcher) IsEmpty(r *model.Record) bool {
	_, inClear := splitArguments(r.Arguments)
	return string(inClear) == "{}"
}

// NewComparer returns a matcher for one goroutine.
func (l *Labels) NewComparer() model.Comparer { return new(Matcher) }

func splitArguments(arguments []byte) (claims, inClear []byte) {
	if len(arguments) == 0 {
		return nil, nil
	}
	end := 1 + int(arguments[0])*digestSize
	return arguments[1:end], arguments[end:]
}

// Compare says whether two records have the same arguments, in whatever forms both have them.
// It returns Unknown if either has none.
func (m *Matcher) Compare(a, b *model.Record) model.Effect {
	if len(a.Arguments) == 0 || len(b.Arguments) == 0 {
		return model.Unknown
	}
	aClaims, aClear := splitArguments(a.Arguments)
	bClaims, bClear := splitArguments(b.Arguments)
	if m.equal(aClear, bClear) || shareDigest(aClaims, bClaims) || m.fits(aClear, bClaims) || m.fits(bClear, aClaims) {
		return model.Yes
	}
	return model.No
}

// AppendKeys appends keys of which two records share one whenever Compare says Yes.
func (m *Matcher) AppendKeys(keys []uint64, r *model.Record) []uint64 {
	claims, inClear := splitArguments(r.Arguments)
	m.digests = append(m.digests[:0], claims...)
	switch {
	case len(inClear) == 0:
	case inClear[0] == digested:
		m.digests = append(m.digests, inClear[1:]...)
	default:
		m.digests = m.appendDigests(m.digests, inClear)
	}
	first := len(keys)
	for digest := range slices.Chunk(m.digests, digestSize) {
		key := binary.LittleEndian.Uint64(digest)
		if !slices.Contains(keys[first:], key) {
			keys = append(keys, key)
		}
	}
	return keys
}

func (m *Matcher) equal(a, b []byte) bool {
	return len(a) > 0 && len(b) > 0 && (bytes.Equal(a, b) || m.valueDigest(a) == m.valueDigest(b))
}

func (m *Matcher) valueDigest(inClear []byte) uint64 {
	if inClear[0] == digested {
		return binary.LittleEndian.Uint64(inClear[1:])
	}
	return maphash.Bytes(seed, m.writer.canonical(inClear))
}

// fits reports whether arguments hash to one of the claims by any known recipe.
func (m *Matcher) fits(inClear, claims []byte) bool {
	if len(inClear) == 0 || len(claims) == 0 {
		return false
	}
	if inClear[0] == digested {
		return shareDigest(inClear[1+digestSize:], claims)
	}
	hashesTo := func(text []byte) bool {
		m.digests = appendHash(m.digests[:0], text)
		return shareDigest(m.digests, claims)
	}
	if m.wasVerbatim && hashesTo(inClear) {
		return true
	}
	for text := range m.writer.recipes(inClear) {
		if hashesTo(text) {
			m.wasVerbatim = bytes.Equal(text, inClear)
			return true
		}
	}
	return false
}

func shareDigest(a, b []byte) bool {
	for i := 0; i < len(a); i += digestSize {
		for j := 0; j < len(b); j += digestSize {
			if binary.LittleEndian.Uint64(a[i:]) == binary.LittleEndian.Uint64(b[j:]) {
				return true
			}
		}
	}
	return false
}

// AppendArguments appends a record's Arguments, given the JSON of its arguments_hash, of a list of
// hashes by other recipes, and of the arguments. Each may be nil.
func (m *Matcher) AppendArguments(out, hash, otherHashes, inClear []byte) []byte {
	if hash == nil && inClear == nil {
		return out
	}
	count := len(out)
	out = append(out, 0)
	if hash != nil {
		out = appendClaim(out, hash)
	}
	if hash != nil && otherHashes != nil {
		for _, other := range jsonscan.Elements(jsonscan.Embedded(otherHashes)) {
			if len(out)-count <= maxClaims*digestSize {
				out = appendClaim(out, other)
			}
		}
	}
	out[count] = byte((len(out) - count) / digestSize)
	if len(inClear) <= maxKept {
		return append(out, inClear...)
	}
	return m.appendDigests(append(out, digested), inClear)
}

// appendDigests appends the digest of the arguments' value, and that of their hash by each recipe.
func (m *Matcher) appendDigests(out, inClear []byte) []byte {
	out = binary.LittleEndian.AppendUint64(out, m.valueDigest(inClear))
	for text := range m.writer.recipes(inClear) {
		out = appendHash(out, text)
	}
	return out
}

// appendClaim appends nothing for a hash that is no SHA-256, which therefore fits nothing.
func appendClaim(out, raw []byte) []byte {
	const prefix = "sha256:"
	text := jsonscan.Text(raw)
	if len(text) > len(prefix) && (string(text[:len(prefix)]) == prefix || string(text[:len(prefix)]) == "SHA256:") {
		text = text[len(prefix):]
	}
	var sum [sha256.Size]byte
	if len(text) != hex.EncodedLen(len(sum)) {
		return out
	}
	if !decodeLowerHex(&sum, text) {
		if _, err := hex.Decode(sum[:], text); err != nil {
			return out
		}
	}
	return appendDigest(out, &sum)
}

func appendHash(out, text []byte) []byte {
	sum := sha256.Sum256(text)
	return appendDigest(out, &sum)
}

func appendDigest(out []byte, sum *[sha256.Size]byte) []byte {
	return binary.LittleEndian.AppendUint64(out, maphash.Bytes(seed, sum[:]))
}
