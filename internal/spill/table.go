// Package spill is a map from 64-bit keys to lists of byte strings, for more data than fits in memory. It knows nothing of
// what the bytes mean.
//
// An item goes to one of 512 partitions by its key, which must be a hash. Full blocks stay in memory up to a limit, and go
// to a scratch file after that. Each partition is then read on its own.
package spill

import (
	"bufio"
	"encoding/binary"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/govverify/govverify/internal/scratch"
)

const (
	partitionBits = 9
	// Partitions is how many parts a table has.
	Partitions = 1 << partitionBits

	blockHead = 12 // A block on disk begins with the offset and size of the one before.
	itemHead  = 12 // An item begins with its size and its key.
	stageSize = 48 << 10
)

// A budget is the memory that the tables of one audit share.
type budget struct {
	workers, blockSize int
	share              int          // share is how many bytes one worker may group at a time.
	left               atomic.Int64 // left is how many more bytes of full blocks may stay in memory.
}

// A Table holds items in partitions, by the low bits of their keys.
type Table struct {
	budget  *budget
	mu      sync.Mutex
	writers []*Writer
}

// A Writer holds one goroutine's items. It has its own scratch file, since writes to one file wait for each other.
type Writer struct {
	budget  *budget
	staged  []byte
	open    [Partitions][]byte
	parts   [Partitions]partition
	written int
	scratch scratch.File
	// toDisk gathers blocks, since the system takes a few large writes far faster than many small ones.
	toDisk *bufio.Writer
	err    error
}

type partition struct {
	blocks [][]byte
	bytes  int
	// lastOffset and lastSize locate the newest block on disk.
	lastOffset int64
	lastSize   int
}

// New returns a table that some workers read in parallel. With its siblings it uses about memory bytes.
func New(memory, workers int) *Table {
	b := &budget{
		workers:   workers,
		blockSize: min(max(memory/(8*workers*Partitions), 256), 64<<10),
		share:     min(max(memory/(8*workers), 64<<10), 256<<20),
	}
	b.left.Store(int64(memory*11/16 - b.blockSize*Partitions*workers))
	return &Table{budget: b}
}

// Sibling returns an empty table that shares the memory of this one.
func (t *Table) Sibling() *Table { return &Table{budget: t.budget} }

// NewWriter returns a writer for one goroutine, which must be flushed before the table is read.
func (t *Table) NewWriter() *Writer {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.writers = append(t.writers, &Writer{budget: t.budget})
	return t.writers[len(t.writers)-1]
}

// Begin starts an item. The caller appends the item's bytes, of which there must be some, and passes the result to End.
func (w *Writer) Begin(key uint64) []byte {
	return binary.LittleEndian.AppendUint64(append(w.staged, 0, 0, 0, 0), key)
}

// End adds the item that Begin started.
func (w *Writer) End(staged []byte) {
	binary.LittleEndian.PutUint32(staged[len(w.staged):], uint32(len(staged)-len(w.staged)))
	if w.staged = staged; len(staged) >= stageSize {
		w.scatter()
	}
}

// scatter moves the staged items to their blocks. Nearly every such write misses the
// processor's cache, and the waits overlap if the writes are made together.
func (w *Writer) scatter() {
	for rest := w.staged; len(rest) > 0; {
		size := int(binary.LittleEndian.Uint32(rest))
		i := binary.LittleEndian.Uint64(rest[4:]) % Partitions
		block := w.open[i]
		if len(block)+size > cap(block) {
			block = w.retire(&w.parts[i], block)
		}
		if block == nil {
			// Blocks grow with the input, so that a small audit allocates little.
			block = make([]byte, blockHead, min(w.budget.blockSize, max(w.written/Partitions, 512)))
		}
		w.open[i], rest = append(block, rest[:size]...), rest[size:]
	}
	w.written += len(w.staged)
	w.staged = w.staged[:0]
}

// retire puts a block into its partition, and returns the block if it can be used again.
func (w *Writer) retire(p *partition, block []byte) []byte {
	if len(block) <= blockHead {
		return block
	}
	p.bytes += len(block)
	if w.budget.left.Load() >= int64(cap(block)) {
		w.budget.left.Add(-int64(cap(block)))
		p.blocks = append(p.blocks, block)
		return nil
	}
	if w.toDisk == nil {
		w.toDisk = bufio.NewWriterSize(&w.scratch, 16*w.budget.blockSize)
	}
	if w.err == nil {
		binary.LittleEndian.PutUint64(block, uint64(p.lastOffset))
		binary.LittleEndian.PutUint32(block[8:], uint32(p.lastSize))
		p.lastOffset, p.lastSize = w.scratch.Size()+int64(w.toDisk.Buffered()), len(block)
		_, w.err = w.toDisk.Write(block)
	}
	if cap(block) != w.budget.blockSize {
		return nil
	}
	return block[:blockHead]
}

// Err returns the first failure to write to disk.
func (w *Writer) Err() error { return w.err }

// Flush hands over the blocks that are not full, and returns the first failure to write.
func (w *Writer) Flush() error {
	w.scatter()
	for i, block := range w.open {
		w.retire(&w.parts[i], block)
		w.open[i] = nil
	}
	if w.toDisk != nil {
		w.err, w.toDisk = w.toDisk.Flush(), nil
	}
	return w.err
}

func (t *Table) flush() (err error) {
	for _, w := range t.writers {
		err = errors.Join(err, w.Flush())
	}
	return err
}

// release gives the memory of a partition back to the budget. The partition must not be read again.
func (t *Table) release(partition int) {
	for _, w := range t.writers {
		for _, block := range w.parts[partition].blocks {
			t.budget.left.Add(int64(cap(block)))
		}
		w.parts[partition].blocks = nil
	}
}

// Close releases every partition, and removes the scratch files.
func (t *Table) Close() error {
	for partition := range Partitions {
		t.release(partition)
	}
	var group sync.WaitGroup // The system takes a while to free a large file.
	errs := make([]error, len(t.writers))
	for i, w := range t.writers {
		group.Go(func() { errs[i] = w.scratch.Close() })
	}
	group.Wait()
	t.writers = nil
	return errors.Join(errs...)
}

func (t *Table) size(partition int) (bytes int) {
	for _, w := range t.writers {
		bytes += w.parts[partition].bytes
	}
	return bytes
}

// Scan visits a partition's items until visit returns false. Blocks on disk are read into the buffer.
func (t *Table) Scan(partition int, buffer *[]byte, visit func(key uint64, item []byte) bool) error {
	for _, w := range t.writers {
		p := &w.parts[partition]
		for _, block := range p.blocks {
			if !scanBlock(block, visit) {
				return nil
			}
		}
		for offset, size := p.lastOffset, p.lastSize; size > 0; {
			if cap(*buffer) < size {
				*buffer = make([]byte, max(size, t.budget.blockSize))
			}
			block := (*buffer)[:size]
			if _, err := w.scratch.ReadAt(block, offset); err != nil || !scanBlock(block, visit) {
				return err
			}
			offset, size = int64(binary.LittleEndian.Uint64(block)), int(binary.LittleEndian.Uint32(block[8:]))
		}
	}
	return nil
}

func scanBlock(block []byte, visit func(key uint64, item []byte) bool) bool {
	for rest := block[blockHead:]; len(rest) > 0; {
		size := binary.LittleEndian.Uint32(rest)
		if !visit(binary.LittleEndian.Uint64(rest[4:]), rest[itemHead:size]) {
			return false
		}
		rest = rest[size:]
	}
	return true
}
