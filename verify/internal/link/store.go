// Package link takes records in any order, and gives them back in groups that belong together.
//
// Records with one request ID are a group from the start. Chain then merges the groups that
// some record ties together, and Infer pairs by counting the records that share no ID.
//
// A record goes to one of 512 partitions by its key. Full blocks stay in memory up to a limit,
// and go to a scratch file after that. Each partition is then grouped on its own.
package link

import (
	"context"
	"encoding/binary"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/govverify/govverify/verify/internal/model"
)

// A Codec is the reader's way to pack a record into bytes. It leaves out Key and Link.
type Codec interface {
	Append(out []byte, r *model.Record) []byte
	// Unpack may write parts of the record into the buffer.
	Unpack(packed []byte, r *model.Record, buffer *model.Buffer)
	// Aliases returns the Aliases field of a packed record.
	Aliases(packed []byte) []byte
	NewComparer() model.Comparer
}

// A Store holds the records of one audit.
type Store struct {
	Codec   Codec
	Workers int
	table   *table
}

// NewStore returns a store for the given number of workers. It uses about memory bytes.
func NewStore(codec Codec, memory, workers int) *Store {
	b := &budget{
		blockSize: min(max(memory/(8*workers*partitions), 256), 64<<10),
		share:     min(max(memory/(8*workers), 64<<10), 256<<20),
	}
	b.left.Store(int64(memory*11/16 - b.blockSize*partitions*workers))
	return &Store{Codec: codec, Workers: workers, table: &table{budget: b}}
}

// Sibling returns an empty store that shares the memory of this one.
func (s *Store) Sibling() *Store {
	return &Store{Codec: s.Codec, Workers: s.Workers, table: &table{budget: s.table.budget}}
}

// Close removes the scratch files.
func (s *Store) Close() error { return s.table.close() }

// A Writer adds one goroutine's records to a store.
type Writer struct {
	codec Codec
	out   *tableWriter
}

// NewWriter returns a writer, which must be flushed before the store is read.
func (s *Store) NewWriter() *Writer { return &Writer{s.Codec, s.table.newWriter()} }

// Add stores a copy of a record under its own key.
func (w *Writer) Add(r *model.Record) { w.addUnder(r.Key, r) }

// AddGroup stores a copy of a group under the group's key, so that Each returns it unchanged. Its Crowd must be 0.
func (w *Writer) AddGroup(g Group) {
	for i := range g.Records {
		w.addUnder(g.Key, &g.Records[i])
	}
}

func (w *Writer) addUnder(key uint64, r *model.Record) {
	start := w.out.beginAt(address{group: key, own: r.Key, link: r.Link})
	w.out.staged = w.codec.Append(w.out.staged, r)
	w.out.end(start)
}

// An address is the key of a record's group, with the record's own key and its link. An item begins with it.
type address struct {
	group, own uint64
	link       model.Link
}

// hasOwnKey is set in an item's first byte, beside the link, if the record's own key follows.
const hasOwnKey = 0x80

func (w *tableWriter) beginAt(at address) (start int) {
	start = w.begin(at.group)
	if at.own == at.group {
		w.staged = append(w.staged, byte(at.link))
	} else {
		w.staged = binary.LittleEndian.AppendUint64(append(w.staged, byte(at.link)|hasOwnKey), at.own)
	}
	return start
}

func cutAddress(key uint64, item []byte) (_ address, packed []byte) {
	link := model.Link(item[0] &^ hasOwnKey)
	if item[0]&hasOwnKey == 0 {
		return address{key, key, link}, item[1:]
	}
	return address{key, binary.LittleEndian.Uint64(item[1:]), link}, item[9:]
}

func (s *Store) unpack(key uint64, item []byte, r *model.Record, buffer *model.Buffer) {
	at, packed := cutAddress(key, item)
	r.Key, r.Link = at.own, at.link
	s.Codec.Unpack(packed, r, buffer)
}

// Err returns the first failure to write to disk.
func (w *Writer) Err() error { return w.out.err }

// Flush hands over what the writer still holds.
func (w *Writer) Flush() error { return w.out.flush() }

// eachPartition gives every partition to one worker. Each worker gets its function from newWorker.
func (s *Store) eachPartition(ctx context.Context, newWorker func() func(partition int) error) error {
	var next atomic.Int32
	var group sync.WaitGroup
	errs := make([]error, s.Workers)
	for w := range errs {
		work := newWorker()
		group.Go(func() {
			for i := next.Add(1) - 1; i < partitions && errs[w] == nil && ctx.Err() == nil; i = next.Add(1) - 1 {
				errs[w] = work(int(i))
			}
		})
	}
	group.Wait()
	return errors.Join(append(errs, ctx.Err())...)
}

// A scanner reads a store's records one at a time.
type scanner struct {
	store  *Store
	buffer []byte
	record model.Record
	room   model.Buffer
}

func (s *scanner) scan(partition int, visit func(key uint64, r *model.Record)) error {
	return s.store.table.scan(partition, &s.buffer, func(key uint64, item []byte) bool {
		s.store.unpack(key, item, &s.record, &s.room)
		visit(key, &s.record)
		return true
	})
}

// A move returns the new address of a packed record.
type move func(at address, packed []byte) address

// regroup stores every record again, at the address that its partition's move gives it.
func (s *Store) regroup(ctx context.Context, moveOf func(partition int) (move, error)) error {
	next := &table{budget: s.table.budget}
	err := s.eachPartition(ctx, func() func(int) error {
		var buffer []byte
		out := next.newWriter()
		return func(partition int) error {
			move, err := moveOf(partition)
			if err != nil {
				return err
			}
			defer s.table.release(partition)
			return s.table.scan(partition, &buffer, func(key uint64, item []byte) bool {
				at, packed := cutAddress(key, item)
				start := out.beginAt(move(at, packed))
				out.staged = append(out.staged, packed...)
				out.end(start)
				return true
			})
		}
	})
	err = errors.Join(err, s.Close(), next.flush())
	s.table = next
	return err
}
