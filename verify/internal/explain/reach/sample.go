package reach

import (
	"bytes"
	"cmp"
	"hash/crc32"
	"math"
	"sync"
	"sync/atomic"

	"github.com/govverify/govverify/verify/internal/explain/bounded"
)

// A sample keeps the calls of the least rank. A rank is a hash, so the sample is a
// fair one, and is the same in every audit. It is safe for concurrent use.
type sample struct {
	// ceiling is a rank above which no call can be among the least.
	ceiling atomic.Uint64

	mu    sync.Mutex
	least *bounded.Least[*snapshot]
}

func newSample(size int) *sample {
	s := &sample{least: bounded.NewLeast(size, compareSnapshots)}
	s.ceiling.Store(math.MaxUint64)
	return s
}

// castagnoli is the CRC that processors compute fastest on a few bytes.
var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// rankOf spreads calls evenly, whatever pattern their IDs and times have. It ends
// with the mixing steps of SplitMix64, since a CRC is linear.
func rankOf(id []byte, began int64) uint64 {
	x := uint64(crc32.Checksum(id, castagnoli))<<32 + uint64(began)
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

func compareSnapshots(a, b *snapshot) int {
	if a.rank != b.rank {
		return cmp.Compare(a.rank, b.rank)
	}
	return cmp.Or(bytes.Compare(a.id, b.id), a.place.Compare(b.place))
}

func (s *sample) wants(rank uint64) bool { return rank <= s.ceiling.Load() }

// add keeps a clone of the snapshot, if it may be among the least.
func (s *sample) add(p *snapshot) {
	if !s.wants(p.rank) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	dropped := s.least.Add(p.clone())
	if len(dropped) > 0 {
		s.ceiling.Store(dropped[0].rank)
	}
}

func (s *sample) snapshots() []*snapshot { return s.least.Sorted() }
