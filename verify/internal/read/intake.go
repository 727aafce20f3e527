// Package read reads every file of a tree once: the same bytes feed the file's
// hash, in order, and the parsers, in parallel.
//
// It is the one place that decides what a file is, and it changes no bundle.File: what it
// learns is in the Item.
package read

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/govverify/govverify/bundle"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/frame"
	"github.com/govverify/govverify/verify/internal/read/hashchain"
	"github.com/govverify/govverify/verify/internal/read/parse"
	"github.com/govverify/govverify/verify/internal/read/record"
	"github.com/govverify/govverify/verify/internal/read/source"
)

// Options are those of one reading.
type Options struct {
	Workers int
	Labels  *record.Labels
	// Mappings returns the user's descriptions of a file.
	Mappings func(*bundle.File) []*source.Description
	// Declared, if set, returns what the user has said of a whole file.
	Declared func(file string) source.Declared
	// Named, if set, says that the user has named a file as a log, whatever its place says.
	Named func(*bundle.File) bool
	// NewSink is called once for each worker.
	NewSink func() Sink
	// Wants, if set, says whether a chunk need be parsed.
	Wants    func(file int, chunk *frame.Chunk) bool
	Progress func(done, total int64)
	// KeepFields asks for each record's Fields in full, and for its ClearArguments.
	KeepFields bool
}

// A Sink receives one worker's records. Only Emit is required.
type Sink struct {
	Emit   func(r *model.Record, text []byte)
	Mapped func(model.Role, model.Field, string)
	// Unread is given each line, element or object that gave no record, in a file that is searched for
	// denied requests. It is not given what a description knows to be no record. The text is valid
	// only during the call.
	Unread func(place model.Place, text []byte)
	// Event is given each line of context that has a time and no request ID.
	Event func(place model.Place, time int64, source string, text []byte)
	Err   func() error // stops the reading, if it returns one
	Flush func() error
}

// Read returns what each of the files is, in their order, which is how records
// index them. What is wrong with a file is no error.
func Read(ctx context.Context, files []*bundle.File, options Options) ([]*Item, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	in := &intake{options: options}
	items := make([]*Item, len(files))
	for i, f := range files {
		items[i] = &Item{File: f, place: f.Kind, parsing: parse.File{Index: i}}
		items[i].Declared = &items[i].parsing.Declared
		items[i].Declared.File = f.Name
		if options.Declared != nil {
			*items[i].Declared = options.Declared(f.Name)
		}
		if options.Named != nil && options.Named(f) {
			items[i].place = bundle.Evidence
		}
		items[i].Kind = kindByPlace[items[i].place]
		if items[i].place <= bundle.Code || items[i].place == bundle.Clutter && !bundle.IsGitObject(f.Name) {
			in.waiting, in.total = append(in.waiting, items[i]), in.total+f.Size
		}
	}
	// The largest file is the longest job that cannot be shared, so it starts first.
	slices.SortStableFunc(in.waiting, func(a, b *Item) int { return cmp.Compare(b.Size, a.Size) })
	var group sync.WaitGroup
	for range options.Workers {
		group.Go(func() {
			if err := in.work(ctx); err != nil {
				cancel(err)
			}
		})
	}
	group.Wait()
	for _, item := range items {
		item.close()
	}
	return items, context.Cause(ctx)
}

type intake struct {
	options Options
	total   int64
	done    atomic.Int64

	mu      sync.Mutex
	waiting []*Item
	open    []*Item
}

// pick returns the file to take a chunk from, or nil when all are finished. Only one worker at a time
// can hash a file. So the one with the most left goes first, and the last few end together.
func (in *intake) pick() *Item {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.open = slices.DeleteFunc(in.open, func(item *Item) bool { return item.finished.Load() })
	if len(in.waiting) > 0 && len(in.open) < in.maxOpen() {
		in.open, in.waiting = append(in.open, in.waiting[0]), in.waiting[1:]
	}
	if len(in.open) == 0 {
		return nil
	}
	item := slices.MaxFunc(in.open, func(a, b *Item) int {
		hasFewerReaders := cmp.Compare(b.readers.Load(), a.readers.Load())
		return cmp.Or(hasFewerReaders, cmp.Compare(a.Size-a.read.Load(), b.Size-b.read.Load()))
	})
	item.readers.Add(1)
	return item
}

// maxOpen leaves several workers a file to spare. A single one reads each file to its end.
func (in *intake) maxOpen() int {
	if in.options.Workers == 1 {
		return 1
	}
	return in.options.Workers + 1
}

func (in *intake) work(ctx context.Context) error {
	sink, parser := in.options.NewSink(), parse.NewParser(in.options.Labels)
	parser.Emit, parser.Mapped = sink.Emit, sink.Mapped
	parser.Unread, parser.Event = sink.Unread, sink.Event
	parser.KeepFields = in.options.KeepFields
	parser.Links = new(hashchain.Collector)
	var chunk frame.Chunk
	for item := in.pick(); item != nil; item = in.pick() {
		number, more := in.next(item, &chunk)
		item.readers.Add(-1)
		if !more {
			continue
		}
		arrivals := 0
		if in.options.Wants == nil || in.options.Wants(item.parsing.Index, &chunk) {
			tally := parser.Parse(&chunk, &item.parsing)
			item.add(tally)
			arrivals = tally.Records[model.Arrival]
		}
		item.Links.Add(number, parser.Links.Take(arrivals))
		if err := ctx.Err(); err != nil {
			return err
		}
		if sink.Err != nil && sink.Err() != nil {
			return sink.Err()
		}
	}
	if sink.Flush != nil {
		return sink.Flush()
	}
	return nil
}

// next fills a chunk from a file, which it opens and finishes as need be. It returns
// the chunk's number in the file.
func (in *intake) next(item *Item, chunk *frame.Chunk) (number int, more bool) {
	item.mu.Lock()
	defer item.mu.Unlock()
	if item.finished.Load() {
		return 0, false
	}
	before := item.read.Load()
	if item.reader == nil {
		item.describe(in.options.Mappings(item.File))
		item.open()
	}
	more = item.reader != nil && item.reader.Next(chunk)
	if !more {
		item.finish()
	}
	if in.options.Progress != nil {
		in.options.Progress(in.done.Add(item.read.Load()-before), in.total)
	}
	item.chunks++
	return item.chunks - 1, more
}
