// Package link takes records in any order and gives them back by request ID,
// within a fixed amount of memory.
//
// Packed records go to one of 512 partitions by a hash of their ID. Full blocks
// stay in memory up to a limit and go to a scratch file after that, each with
// the place of the one before, so that no index grows with the input. A
// partition is then grouped on its own; one that is too large is read several
// times, for a part of its IDs each time.
package link

import (
	"errors"
	"hash/maphash"
	"sync"
	"sync/atomic"

	"github.com/govverify/govverify/verify/internal/model"
)

const (
	partitionBits = 9
	partitions    = 1 << partitionBits
)

// A Store holds the records of one audit.
type Store struct {
	labels    *model.Labels
	seed      maphash.Seed
	blockSize int
	share     int          // bytes that one worker may group at a time
	left      atomic.Int64 // bytes of full blocks that may still stay in memory

	mu      sync.Mutex
	writers []*Writer
}

// NewStore returns a store that uses about memory bytes with so many workers.
func NewStore(labels *model.Labels, memory, workers int) *Store {
	s := &Store{
		labels: labels, seed: maphash.MakeSeed(),
		blockSize: min(max(memory/(8*workers*partitions), 256), 64<<10),
		share:     min(max(memory/(8*workers), 64<<10), 256<<20),
	}
	s.left.Store(int64(memory - memory/8 - s.blockSize*partitions*workers))
	return s
}

// NewWriter returns a writer for one worker, which must flush it.
func (s *Store) NewWriter() *Writer {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.writers = append(s.writers, &Writer{store: s})
	return s.writers[len(s.writers)-1]
}

// Close removes the scratch files.
func (s *Store) Close() error {
	var group sync.WaitGroup // freeing a large file takes the system a while
	errs := make([]error, len(s.writers))
	for i, w := range s.writers {
		if w.scratch != nil {
			group.Go(func() { errs[i] = w.scratch.Close() })
		}
	}
	group.Wait()
	return errors.Join(errs...)
}

// hash spreads the records that have no ID, since each stands alone.
func (s *Store) hash(packed []byte) uint64 {
	key := model.PackedKey(packed)
	if len(key) > 0 {
		return maphash.Bytes(s.seed, key)
	}
	return maphash.Bytes(s.seed, packed)
}

func (s *Store) size(partition int) (bytes int) {
	for _, w := range s.writers {
		bytes += w.parts[partition].bytes
	}
	return bytes
}

// scan visits a partition's packed records until visit returns false.
func (s *Store) scan(partition int, buffer *[]byte, visit func(packed []byte) bool) error {
	for _, w := range s.writers {
		if more, err := w.scan(&w.parts[partition], buffer, visit); !more {
			return err
		}
	}
	return nil
}

// Labels returns those of the stored records.
func (s *Store) Labels() *model.Labels { return s.labels }
