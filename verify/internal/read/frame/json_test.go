package frame

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"
)

// mixedLines returns lines of JSON, of which about one in oddEvery is text, indented or longer than a chunk.
func mixedLines(random *rand.Rand, count, longest, oddEvery int) []string {
	lines := make([]string, count)
	for i := range lines {
		lines[i] = fmt.Sprintf(`{"n":%d,"x":"%s"}`, i, strings.Repeat("x", random.IntN(longest)))
		if i == 0 || random.IntN(oddEvery) > 0 {
			continue
		}
		odd := []string{"listening", "  " + lines[i], `{"x":"` + strings.Repeat("y", chunkSize/4*random.IntN(10)) + `"}`}
		lines[i] = odd[random.IntN(len(odd))]
	}
	return lines
}

func TestEveryLineOfALongTextIsOneEntry(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, shape := range []struct{ count, longest, oddEvery int }{
		{3000, 400, 1 << 30}, {3000, 400, 300}, {600, 400, 10}, {30_000, 2, 5000}, {40, 3 * chunkSize / 2, 10},
	} {
		lines := mixedLines(random, shape.count, shape.longest, shape.oddEvery)
		text := strings.Join(lines, []string{"\n", "\r\n"}[random.IntN(2)])
		reader := NewReader(iotest.HalfReader(strings.NewReader(text)), Options{Name: "log"})
		// Workers fill their own chunks, and keep them while others are filled.
		var chunks []*Chunk
		for chunk := new(Chunk); reader.Next(chunk); chunk = new(Chunk) {
			chunks = append(chunks, chunk)
		}
		reader.Close()
		seen := 0
		for _, chunk := range chunks {
			for _, e := range chunk.Entries {
				if e.Line != seen+1 || string(chunk.Text(&e)) != strings.TrimSpace(lines[seen]) {
					t.Fatalf("%+v: entry %d is on line %d, and begins %.40q", shape, seen+1, e.Line, chunk.Text(&e))
				}
				seen++
			}
		}
		if seen != len(lines) || reader.Err() != nil {
			t.Errorf("%+v: read %d lines, with the error %v", shape, seen, reader.Err())
		}
	}
}
