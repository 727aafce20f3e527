// Package join takes records in any order and gives them back by request ID,
// within a fixed amount of memory.
//
// Packed records go to one of 256 partitions by a hash of their ID. Full blocks
// stay in memory up to a limit and go to a scratch file after that, each with
// the place of the one before, so that no index grows with the input. A
// partition is then grouped on its own; one that is too large is read several
// times, for a part of its IDs each time.
package join

import (
	"encoding/binary"
	"hash/maphash"
	"sync"
	"sync/atomic"

	"github.com/govverify/govverify/bundle"
	"github.com/govverify/govverify/verify/internal/record"
)

const (
	partitions = 256
	linkSize   = 12 // a block begins with the offset and size of the one before
	sizeBytes  = 4  // and a record with its size
	stageSize  = 8 << 10
)

// A Store holds the records of one audit.
type Store struct {
	labels    *record.Labels
	seed      maphash.Seed
	blockSize int
	share     int          // bytes that one worker may group at a time
	left      atomic.Int64 // bytes of full blocks that may still stay in memory
	parts     [partitions]partition

	scratch func() (*bundle.Scratch, error)
	spilled atomic.Bool
}

type partition struct {
	mu     sync.Mutex
	blocks [][]byte
	last   link // the newest block on disk
	bytes  int
}

type link struct {
	offset int64
	size   int
}

// NewStore returns a store that uses about memory bytes with so many workers.
func NewStore(labels *record.Labels, memory, workers int) *Store {
	s := &Store{
		labels: labels, seed: maphash.MakeSeed(), scratch: sync.OnceValues(bundle.NewScratch),
		blockSize: min(max(memory/(8*workers*partitions), 256), 32<<10),
		share:     min(max(memory/(8*workers), 64<<10), 256<<20),
	}
	s.left.Store(int64(memory - memory/8 - s.blockSize*partitions*workers))
	return s
}

// Close removes the scratch file.
func (s *Store) Close() error {
	if !s.spilled.Load() {
		return nil
	}
	scratch, _ := s.scratch() // it was created, or nothing would have spilled
	return scratch.Close()
}

// A Writer adds one worker's records.
type Writer struct {
	store   *Store
	open    [partitions][]byte
	staged  []byte
	targets []uint8 // the partition of each staged record
	err     error
}

// NewWriter returns a writer, which must be flushed.
func (s *Store) NewWriter() *Writer { return &Writer{store: s} }

// Add stores a copy of a record.
func (w *Writer) Add(r *record.Record) {
	start := len(w.staged)
	w.staged = r.Append(append(w.staged, make([]byte, sizeBytes)...))
	packed := w.staged[start+sizeBytes:]
	binary.LittleEndian.PutUint32(w.staged[start:], uint32(len(packed)))
	if w.targets = append(w.targets, uint8(w.store.hash(packed))); len(w.staged) >= stageSize {
		w.scatter()
	}
}

// scatter moves the staged records to their blocks. Nearly every such write misses
// the cache; done together, and not between two lines, their waits overlap.
func (w *Writer) scatter() {
	rest := w.staged
	for _, i := range w.targets {
		size := sizeBytes + int(binary.LittleEndian.Uint32(rest))
		block := w.open[i]
		if len(block)+size > cap(block) {
			if block = w.retire(int(i), block); block == nil {
				block = make([]byte, linkSize, w.store.blockSize)
			}
		}
		w.open[i], rest = append(block, rest[:size]...), rest[size:]
	}
	w.staged, w.targets = w.staged[:0], w.targets[:0]
}

// Err returns the first failure to spill.
func (w *Writer) Err() error { return w.err }

// Flush hands over the blocks that are not full.
func (w *Writer) Flush() error {
	w.scatter()
	for i, block := range w.open {
		w.retire(i, block)
		w.open[i] = nil
	}
	return w.err
}

// retire puts a block into its partition, and returns it if it can be used again.
func (w *Writer) retire(i int, block []byte) []byte {
	if len(block) <= linkSize {
		return block
	}
	s, p := w.store, &w.store.parts[i]
	p.mu.Lock()
	defer p.mu.Unlock()
	p.bytes += len(block)
	if s.left.Add(-int64(cap(block))) >= 0 {
		p.blocks = append(p.blocks, block)
		return nil
	}
	if w.err == nil {
		w.err = s.spill(p, block)
	}
	if cap(block) > s.blockSize {
		return nil
	}
	return block[:linkSize]
}

func (s *Store) spill(p *partition, block []byte) error {
	scratch, err := s.scratch()
	if err != nil {
		return err
	}
	s.spilled.Store(true)
	binary.LittleEndian.PutUint64(block, uint64(p.last.offset))
	binary.LittleEndian.PutUint32(block[8:], uint32(p.last.size))
	p.last.size = len(block)
	p.last.offset, err = scratch.Append(block)
	return err
}

// hash spreads the records that have no ID, since each stands alone.
func (s *Store) hash(packed []byte) uint64 {
	if id := record.PackedID(packed); len(id) > 0 {
		return maphash.Bytes(s.seed, id)
	}
	return maphash.Bytes(s.seed, packed)
}

// scan visits a partition's packed records until visit returns false.
func (s *Store) scan(p *partition, buffer *[]byte, visit func(packed []byte) bool) error {
	each := func(block []byte) bool {
		for rest := block[linkSize:]; len(rest) > 0; {
			end := sizeBytes + int(binary.LittleEndian.Uint32(rest))
			if !visit(rest[sizeBytes:end]) {
				return false
			}
			rest = rest[end:]
		}
		return true
	}
	for _, block := range p.blocks {
		if !each(block) {
			return nil
		}
	}
	for at := p.last; at.size > 0; {
		if cap(*buffer) < at.size {
			*buffer = make([]byte, max(at.size, s.blockSize))
		}
		block := (*buffer)[:at.size]
		scratch, err := s.scratch()
		if err == nil {
			_, err = scratch.ReadAt(block, at.offset)
		}
		if err != nil || !each(block) {
			return err
		}
		at = link{int64(binary.LittleEndian.Uint64(block)), int(binary.LittleEndian.Uint32(block[8:]))}
	}
	return nil
}
