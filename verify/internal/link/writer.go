package link

import (
	"encoding/binary"

	"github.com/govverify/govverify/bundle"
	"github.com/govverify/govverify/verify/internal/model"
)

const (
	linkSize  = 12 // a block begins with the offset and size of the one before
	sizeBytes = 4  // and a record with its size
	stageSize = 48 << 10
)

// A Writer holds one worker's records. It has a scratch file of its own, since
// writes to one file wait for each other.
type Writer struct {
	store   *Store
	staged  []byte
	targets []uint16 // the partition of each staged record
	open    [partitions][]byte
	parts   [partitions]partition
	written int
	scratch *bundle.Scratch
	err     error
}

type partition struct {
	blocks [][]byte
	last   link // the newest block on disk
	bytes  int
}

type link struct {
	offset int64
	size   int
}

// Add stores a copy of a record.
func (w *Writer) Add(r *model.Record) {
	start := len(w.staged)
	w.staged = r.Append(append(w.staged, make([]byte, sizeBytes)...))
	packed := w.staged[start+sizeBytes:]
	binary.LittleEndian.PutUint32(w.staged[start:], uint32(len(packed)))
	w.targets = append(w.targets, uint16(w.store.hash(packed)%partitions))
	if len(w.staged) >= stageSize {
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
			block = w.retire(int(i), block)
			if block == nil {
				// Blocks grow with the input, so that a small audit allocates little.
				block = make([]byte, linkSize, min(w.store.blockSize, max(w.written/partitions, 512)))
			}
		}
		w.open[i], rest = append(block, rest[:size]...), rest[size:]
	}
	w.written += len(w.staged)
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
	p := &w.parts[i]
	p.bytes += len(block)
	if w.store.left.Add(-int64(cap(block))) >= 0 {
		p.blocks = append(p.blocks, block)
		return nil
	}
	if w.scratch == nil && w.err == nil {
		w.scratch, w.err = bundle.NewScratch()
	}
	if w.err == nil {
		binary.LittleEndian.PutUint64(block, uint64(p.last.offset))
		binary.LittleEndian.PutUint32(block[8:], uint32(p.last.size))
		p.last.size = len(block)
		p.last.offset, w.err = w.scratch.Append(block)
	}
	if cap(block) != w.store.blockSize {
		return nil
	}
	return block[:linkSize]
}

// scan reports whether it visited every record.
func (w *Writer) scan(p *partition, buffer *[]byte, visit func(packed []byte) bool) (bool, error) {
	for _, block := range p.blocks {
		if !scanBlock(block, visit) {
			return false, nil
		}
	}
	for at := p.last; at.size > 0; {
		if cap(*buffer) < at.size {
			*buffer = make([]byte, max(at.size, w.store.blockSize))
		}
		block := (*buffer)[:at.size]
		if _, err := w.scratch.ReadAt(block, at.offset); err != nil || !scanBlock(block, visit) {
			return false, err
		}
		at = link{int64(binary.LittleEndian.Uint64(block)), int(binary.LittleEndian.Uint32(block[8:]))}
	}
	return true, nil
}

func scanBlock(block []byte, visit func(packed []byte) bool) bool {
	for rest := block[linkSize:]; len(rest) > 0; {
		end := sizeBytes + int(binary.LittleEndian.Uint32(rest))
		if !visit(rest[sizeBytes:end]) {
			return false
		}
		rest = rest[end:]
	}
	return true
}
