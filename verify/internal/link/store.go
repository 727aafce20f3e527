// Package link takes records in any order, and gives them back in groups that belong together.
//
// Records with one request ID are a group from the start. Chain then merges the groups that
// some record ties together, and Infer pairs by counting the records that share no ID.
package link

import (
	"context"
	"encoding/binary"

	"github.com/govverify/govverify/internal/spill"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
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
	Codec Codec
	table *spill.Table
	// evidence is nil until Chain is called.
	evidence *evidence.Evidence
}

// NewStore returns a store for the given number of workers. It uses about memory bytes.
func NewStore(codec Codec, memory, workers int) *Store {
	return &Store{Codec: codec, table: spill.New(memory, workers)}
}

// Sibling returns an empty store that shares the memory of this one.
func (s *Store) Sibling() *Store { return &Store{s.Codec, s.table.Sibling(), s.evidence} }

// Close removes the scratch files.
func (s *Store) Close() error { return s.table.Close() }

// A Writer adds one goroutine's records to a store.
type Writer struct {
	*spill.Writer
	codec Codec
}

// NewWriter returns a writer, which must be flushed before the store is read.
func (s *Store) NewWriter() *Writer { return &Writer{s.table.NewWriter(), s.Codec} }

// Add stores a copy of a record under its own key.
func (w *Writer) Add(r *model.Record) { w.addUnder(r.Key, r) }

// AddGroup stores a copy of a group under the group's key, so that Each returns it unchanged. Its Crowd must be 0.
func (w *Writer) AddGroup(g Group) {
	for i := range g.Records {
		w.addUnder(g.Key, &g.Records[i])
	}
}

func (w *Writer) addUnder(key uint64, r *model.Record) {
	w.End(w.codec.Append(address{group: key, own: r.Key, link: r.Link}.begin(w.Writer), r))
}

// An address holds a record's group key, its own key and its link. Each stored item begins with one.
type address struct {
	group, own uint64
	link       model.Link
}

// hasOwnKey is set in an item's first byte, beside the link, if the record's own key follows.
const hasOwnKey = 0x80

func (at address) begin(out *spill.Writer) []byte {
	if at.own == at.group {
		return append(out.Begin(at.group), byte(at.link))
	}
	return binary.LittleEndian.AppendUint64(append(out.Begin(at.group), byte(at.link)|hasOwnKey), at.own)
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

// scan visits the records of one partition, one at a time.
func (s *Store) scan(partition int, visit func(key uint64, r *model.Record)) error {
	r, buffer := new(model.Record), new(model.Buffer)
	return s.table.Scan(partition, new([]byte), func(key uint64, item []byte) bool {
		s.unpack(key, item, r, buffer)
		visit(key, r)
		return true
	})
}

// A move returns the new address of a packed record.
type move func(at address, packed []byte) address

// regroup stores every record again, at the address that its partition's move gives it.
func (s *Store) regroup(ctx context.Context, moveOf func(partition int) (move, error)) error {
	return s.table.Rewrite(ctx, func(partition int) (spill.Move, error) {
		move, err := moveOf(partition)
		return func(key uint64, item []byte, out *spill.Writer) {
			at, packed := cutAddress(key, item)
			out.End(append(move(at, packed).begin(out), packed...))
		}, err
	})
}
