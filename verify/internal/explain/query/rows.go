package query

import (
	"context"
	"iter"
	"time"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/prove/team/row"
	"github.com/govverify/govverify/verify/internal/prove/team/sorter"
)

const (
	// lineBits is how many of the low bits of a key's Minor hold a line. The rest hold its file.
	lineBits = 40
	// batchSize is about how many bytes of packed rows pass from one goroutine to the other at a time.
	batchSize = 32 << 10
	batches   = 4
)

// keyOf orders rows by time, with those that have none first, and then as they stand in the files.
func keyOf(r *row.Row) sorter.Key {
	place := r.Place()
	return sorter.Key{Major: sorter.Signed(r.Time()), Minor: uint64(place.File)<<lineBits | uint64(place.Line)}
}

// A batch is some rows that follow each other.
type batch struct {
	keys   []sorter.Key
	packed []byte
	// rows may be longer than keys, since it keeps the memory of earlier batches.
	rows []finding.Row
}

func (b *batch) unpack(files []string, packers []*packer, brief bool) {
	for len(b.rows) < len(b.keys) {
		b.rows = append(b.rows, finding.Row{Chain: []string{}, Scopes: []string{}, Findings: []string{}, Defects: []string{}})
	}
	u := unpacker{text: string(b.packed)}
	for i, key := range b.keys {
		r := &b.rows[i]
		u.row(r, b.packed, packers, brief)
		r.Time = timeOf(sorter.Unsigned(key.Major))
		r.File = files[key.Minor>>lineBits]
		r.Line = int(key.Minor & (1<<lineBits - 1))
	}
}

// rows merges and unpacks on a goroutine of its own, while the caller renders.
func (p *Pass) rows(ctx context.Context) iter.Seq2[*finding.Row, error] {
	return func(yield func(*finding.Row, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		full, empty := make(chan *batch, batches), make(chan *batch, batches)
		for range batches {
			empty <- new(batch)
		}
		var err error
		go func() {
			defer close(full)
			err = p.fill(ctx, empty, full)
		}()
		wantsMore := true
		for b := range full {
			for i := 0; i < len(b.keys) && wantsMore; i++ {
				wantsMore = yield(&b.rows[i], nil)
			}
			if !wantsMore {
				cancel()
			}
			empty <- b
		}
		if err != nil && wantsMore {
			yield(nil, err)
		}
	}
}

// fill takes empty batches, and hands them on with the rows in order.
func (p *Pass) fill(ctx context.Context, empty <-chan *batch, full chan<- *batch) error {
	var files []string
	clean := p.newCleaner()
	for _, file := range p.evidence.Files {
		files = append(files, clean.text(file.Name))
	}
	var packers []*packer
	for _, w := range p.workers {
		packers = append(packers, w.packer)
	}
	b := <-empty
	handOn := func() {
		b.unpack(files, packers, p.query.Brief)
		full <- b
		b = <-empty
		b.keys = b.keys[:0]
		b.packed = b.packed[:0]
	}
	err := p.picked.Each(ctx, func(key sorter.Key, packed []byte) error {
		b.keys = append(b.keys, key)
		b.packed = append(b.packed, packed...)
		if len(b.packed) >= batchSize {
			handOn()
		}
		return nil
	})
	handOn()
	return err
}

// timeOf returns the zero time for an unknown one.
func timeOf(ns int64) time.Time {
	if ns == 0 {
		return time.Time{}
	}
	return time.Unix(0, ns).UTC()
}
