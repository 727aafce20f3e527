package unread

import (
	"context"
	"encoding/binary"

	"github.com/govverify/govverify/internal/scratch"
	"github.com/govverify/govverify/verify/internal/model"
)

// blockSize is how much a spool holds in memory.
const blockSize = 1 << 20

// A spool keeps lines with their places: the newest in memory, and the rest in a scratch file.
type spool struct {
	block   []byte
	scratch scratch.File
	// written has the size of each block in the file.
	written []int
	err     error
}

func (s *spool) add(place model.Place, text []byte) {
	if len(text) == 0 || s.err != nil {
		return
	}
	for _, n := range [...]int{place.File, place.Line, len(text)} {
		s.block = binary.AppendUvarint(s.block, uint64(n))
	}
	s.block = append(s.block, text...)
	if len(s.block) < blockSize {
		return
	}
	_, s.err = s.scratch.Append(s.block)
	s.written, s.block = append(s.written, len(s.block)), s.block[:0]
}

func (s *spool) isEmpty() bool { return len(s.block) == 0 && len(s.written) == 0 }

// each visits every line, in no particular order. It may be called once.
func (s *spool) each(ctx context.Context, visit func(model.Place, []byte)) error {
	eachInBlock(s.block, visit)
	offset := 0
	for _, size := range s.written {
		if err := ctx.Err(); err != nil {
			return err
		}
		block := s.block[:size] // The buffer has been at least this large.
		if _, err := s.scratch.ReadAt(block, int64(offset)); err != nil {
			return err
		}
		eachInBlock(block, visit)
		offset += size
	}
	return nil
}

func eachInBlock(block []byte, visit func(model.Place, []byte)) {
	next := func() int {
		n, size := binary.Uvarint(block)
		block = block[size:]
		return int(n)
	}
	for len(block) > 0 {
		place := model.Place{File: next(), Line: next()}
		size := next()
		visit(place, block[:size])
		block = block[size:]
	}
}

func (s *spool) close() error { return s.scratch.Close() }
