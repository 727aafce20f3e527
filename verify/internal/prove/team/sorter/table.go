package sorter

import (
	"context"
	"encoding/binary"
	"slices"
	"sort"

	"github.com/govverify/govverify/internal/scratch"
)

const (
	// pairSize is that of a key and its value in a page.
	pairSize = 16
	pageSize = 256 * pairSize
)

// A Table finds the Minor that belongs to a Major, among the keys of a sorter. It keeps
// its pages in memory up to a limit, and the rest in a scratch file. It is safe for
// concurrent use.
type Table struct {
	// firsts has the first Major of each page.
	firsts []uint64
	// held has the first pages, and scratch the others.
	held    []byte
	scratch scratch.File
	size    int
}

// NewTable builds a table of a sorter's keys, and keeps about memory bytes of it in memory.
func NewTable(ctx context.Context, s *Sorter, memory int) (*Table, error) {
	t := new(Table)
	var page []byte
	err := s.Each(ctx, func(key Key, _ []byte) error {
		if len(page) == 0 {
			t.firsts = append(t.firsts, key.Major)
		}
		page = binary.LittleEndian.AppendUint64(page, key.Major)
		page = binary.LittleEndian.AppendUint64(page, key.Minor)
		if len(page) < pageSize {
			return nil
		}
		err := t.addPage(page, memory)
		page = page[:0]
		return err
	})
	if err == nil && len(page) > 0 {
		err = t.addPage(page, memory)
	}
	return t, err
}

func (t *Table) addPage(page []byte, memory int) (err error) {
	t.size += len(page)
	if t.size <= memory {
		t.held = append(t.held, page...)
		return nil
	}
	_, err = t.scratch.Append(page)
	return err
}

// Len returns the number of keys.
func (t *Table) Len() int { return t.size / pairSize }

// Find returns the Minor of a key with this Major, if there is one.
func (t *Table) Find(major uint64) (minor uint64, found bool, err error) {
	number, isFirst := slices.BinarySearch(t.firsts, major)
	if !isFirst {
		number--
	}
	if number < 0 {
		return 0, false, nil
	}
	page, err := t.page(number)
	if err != nil {
		return 0, false, err
	}
	majorAt := func(i int) uint64 { return binary.LittleEndian.Uint64(page[i*pairSize:]) }
	pairs := len(page) / pairSize
	i := sort.Search(pairs, func(i int) bool { return majorAt(i) >= major })
	if i == pairs || majorAt(i) != major {
		return 0, false, nil
	}
	return binary.LittleEndian.Uint64(page[i*pairSize+8:]), true, nil
}

func (t *Table) page(number int) ([]byte, error) {
	start := number * pageSize
	end := min(start+pageSize, t.size)
	if end <= len(t.held) {
		return t.held[start:end], nil
	}
	page := make([]byte, end-start)
	_, err := t.scratch.ReadAt(page, int64(start-len(t.held)))
	return page, err
}

// Close removes the scratch file.
func (t *Table) Close() error { return t.scratch.Close() }
