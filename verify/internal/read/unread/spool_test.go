package unread

import (
	"bytes"
	"testing"

	"github.com/govverify/govverify/verify/internal/model"
)

func TestASpoolReturnsEveryLineOnce(t *testing.T) {
	textOf := func(line int) []byte { return bytes.Repeat([]byte{byte(line)}, 1+line*line*line%(blockSize+9)) }
	var s spool
	const lines = 130
	for line := range lines {
		s.add(model.Place{File: 3, Line: line}, textOf(line))
	}
	seen := map[int]int{}
	err := s.each(t.Context(), func(place model.Place, text []byte) {
		seen[place.Line]++
		if place.File != 3 || !bytes.Equal(text, textOf(place.Line)) || seen[place.Line] > 1 {
			t.Errorf("line %d came back changed, or twice", place.Line)
		}
	})
	if err != nil || len(seen) != lines || len(s.written) < 2 {
		t.Errorf("got %d lines from %d blocks on disk, and the error %v", len(seen), len(s.written), err)
	}
	if err := s.close(); err != nil {
		t.Error(err)
	}
}
