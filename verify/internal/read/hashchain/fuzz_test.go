package hashchain

import (
	"bytes"
	"os"
	"reflect"
	"testing"

	"github.com/govverify/govverify/verify/internal/read/jsonscan"
)

// followText follows the objects of a text, in chunks of a size that are added backwards.
func followText(text []byte, isShipped bool, size int) Log {
	var collector Collector
	var batches []Batch
	arrivals := 0
	for i, line := range bytes.Split(text, []byte("\n")) {
		if bytes.HasPrefix(line, []byte("{")) && jsonscan.IsValue(line) {
			o := jsonscan.Scan(line)
			collector.Add(Line{Object: o, Number: i + 1, IsShipped: isShipped, Arrivals: arrivals})
			if IsArrival(o) {
				arrivals++
			}
		}
		if i%size == size-1 {
			batches = append(batches, collector.Take(arrivals))
			arrivals = 0
		}
	}
	batches = append(batches, collector.Take(arrivals))
	var follower Follower
	for i := len(batches) - 1; i >= 0; i-- {
		follower.Add(i, batches[i])
	}
	return Check([]*Follower{&follower})[0]
}

func FuzzChain(f *testing.F) {
	released, err := os.ReadFile("../../../../testdata/released/recording-1/witness.jsonl")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(released, false)
	f.Add(released, true)
	f.Add([]byte(`{"govverify_witness":"open","tools":"[1,{}]"}`+"\n"+`{"govverify_witness":"close","":null}`), false)
	f.Fuzz(func(t *testing.T, text []byte, isShipped bool) {
		whole, inPieces := followText(text, isShipped, 1<<30), followText(text, isShipped, 2)
		if !reflect.DeepEqual(whole, inPieces) {
			t.Errorf("whole, it is %+v; in pieces, %+v", whole, inPieces)
		}
		if bytes.Equal(text, released) && (len(whole.Faults) > 0 || len(whole.Spans) != 2) {
			t.Errorf("the released log is %+v", whole)
		}
		// No fuzzer finds a digest, so what has a span and no fault ends in one of the released closing lines.
		if len(whole.Spans) > 0 && len(whole.Faults) == 0 && !bytes.Contains(text, []byte("35cea0dfa5aa42f1")) {
			t.Errorf("a log without its first closing line is whole: %+v", whole)
		}
	})
}
