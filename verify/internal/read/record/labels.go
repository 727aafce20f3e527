package record

import (
	"crypto/sha256"
	"fmt"
	"hash/fnv"
	"hash/maphash"
	"math/bits"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
	"github.com/govverify/govverify/verify/internal/read/secret"
)

const (
	// MaxValue is the length past which a value is kept as its beginning and a digest.
	MaxValue = 16 << 10
	// labelOverhead is how many bytes a label costs beyond its text.
	labelOverhead = 400
)

// seed keys the digests, so that no log can be written to make two collide.
var seed = maphash.MakeSeed()

// Labels interns the parties and events of one audit, up to a number of bytes.
// Past that, each record carries its own. It is safe for concurrent use.
type Labels struct {
	// Secrets are the credentials that the parsers have found.
	Secrets secret.Known

	producers []*model.Producer
	isService func(actor string) bool

	// templates holds events without their tool, by a hash of the rest.
	templates [1024]atomic.Pointer[model.Event]

	mu      sync.Mutex
	left    int
	isFull  atomic.Bool
	parties table[*model.Party]
	events  table[*model.Event]
	fields  table[Interned[[]byte]]
	names   map[string]string
}

type table[L any] struct {
	byKey map[string]L
	list  []L
}

// NewLabels returns an empty table of a size in bytes, for the records of these producers.
// The first is that of remarks.
func NewLabels(limit int, producers []*model.Producer, isService func(actor string) bool) *Labels {
	l := &Labels{left: limit, isService: isService, producers: producers, names: map[string]string{}}
	l.parties.byKey, l.events.byKey = map[string]*model.Party{}, map[string]*model.Event{}
	l.fields.byKey = map[string]Interned[[]byte]{}
	return l
}

func (t *table[L]) get(l *Labels, key []byte, build func(model.Label) L) L {
	if l.isFull.Load() { // Nothing is written any more.
		found, ok := t.byKey[string(key)]
		if !ok {
			found = build(model.Label{Text: string(key)})
		}
		return found
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	found, ok := t.byKey[string(key)]
	switch {
	case ok:
	case l.left <= 0:
		found = build(model.Label{Text: string(key)})
	default:
		own := string(key)
		found = build(model.Label{Text: own, Ordinal: len(t.list) + 1})
		t.byKey[own], t.list = found, append(t.list, found)
		l.left -= 2*len(key) + labelOverhead
	}
	l.isFull.Store(l.left <= 0)
	return found
}

// pack appends each value of the set as its field, its length and its JSON.
func pack(key []byte, d *Draft, set model.FieldSet) []byte {
	for set &= d.Values; set != 0; set &= set - 1 {
		field := bits.TrailingZeros32(uint32(set))
		raw := d.Raw[field]
		if len(raw) > MaxValue {
			raw = jsonscan.AppendString(nil, abridge(jsonscan.Text(raw)))
		}
		key = appendPacked(key, model.Field(field), raw)
	}
	return key
}

func appendPacked(key []byte, field model.Field, raw []byte) []byte {
	return append(append(key, byte(field), byte(len(raw)), byte(len(raw)>>8)), raw...)
}

// unpack returns views of the key, which must not be written to.
func unpack(key string) (raw [model.FieldCount][]byte) {
	for rest := unsafe.Slice(unsafe.StringData(key), len(key)); len(rest) > 0; {
		end := packedSize(rest)
		raw[rest[0]], rest = rest[3:end:end], rest[end:]
	}
	return raw
}

// packedSize returns the size of the first field in a key.
func packedSize[S string | []byte](key S) int { return 3 + int(key[1]) + int(key[2])<<8 }

// abridge masks before it cuts, since half a secret is no longer recognised.
func abridge(text []byte) string {
	masked := secret.Mask(string(text))
	return fmt.Sprintf("%s… (%x)", strings.ToValidUTF8(masked[:min(len(masked), 200)], ""), sha256.Sum256(text))
}

// IsAbridged reports whether an ID ends as abridge ends one.
func IsAbridged(id []byte) bool {
	opening := len(id) - len("()") - 2*sha256.Size
	return opening > 0 && id[opening] == '(' && id[len(id)-1] == ')'
}

// StableDigest is a digest that is the same in every audit. Stored fingerprints rest on it.
func StableDigest(text []byte) uint64 {
	h := fnv.New64a()
	_, _ = h.Write(text) // a hash never fails
	return h.Sum64()
}
