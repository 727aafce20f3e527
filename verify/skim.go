package verify

import (
	"bytes"
	"context"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read"
	"github.com/govverify/govverify/verify/internal/read/frame"
	"github.com/govverify/govverify/verify/internal/read/record"
	"github.com/govverify/govverify/verify/internal/read/secret"
)

// skimFiles hashes the files, and stores only the secrets in them. A seal judges
// no call, so it need not pay for parsing and joining them.
func (s *reading) skimFiles(ctx context.Context, labels *record.Labels) ([]*read.Item, error) {
	newSink := func() read.Sink {
		writer := s.store.NewWriter()
		emit := func(r *model.Record, _ []byte) {
			if r.Event.Role == model.Secret {
				writer.Add(r)
			}
		}
		return read.Sink{Emit: emit, Err: writer.Err, Flush: writer.Flush}
	}
	return read.Read(ctx, s.tree.Files, read.Options{
		Workers: s.setup.workers, Labels: labels, Mappings: s.setup.mappingsOf, Declared: s.setup.config.Declared, NewSink: newSink,
		Wants: func(_ int, chunk *frame.Chunk) bool {
			return mayBeExport(chunk.Text(&chunk.Entries[0])) || len(secret.Find(chunk.Data)) > 0
		},
		Progress: func(done, total int64) { s.setup.progress("reading", done, total) },
	})
}

// mayBeExport knows a page of a search, whose rows are counted to see whether it is partial.
func mayBeExport(entry []byte) bool {
	has := func(key string) bool { return bytes.Contains(entry, []byte(key)) }
	return has(`"hits"`) || has(`"recordsMatched"`) || has(`"results"`)
}
