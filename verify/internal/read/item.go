package read

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/govverify/govverify/bundle"
	"github.com/govverify/govverify/internal/decode"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/read/benchfile"
	"github.com/govverify/govverify/verify/internal/read/frame"
	"github.com/govverify/govverify/verify/internal/read/hashchain"
	"github.com/govverify/govverify/verify/internal/read/parse"
	"github.com/govverify/govverify/verify/internal/read/record"
	"github.com/govverify/govverify/verify/internal/read/source"
)

const sniffSize = 64 << 10

// An Item is one file, and what reading it gave.
type Item struct {
	*bundle.File
	record.Tally
	Kind Kind
	// Result is nil unless the file is a result that could be read.
	Result *bench.Result
	// Recording is nil unless the file is a run's record of suites that could be read.
	Recording *bench.Recording
	// Declared is what the user has said of the whole file.
	Declared *source.Declared
	// IsMapped says that the user has given the file a role.
	IsMapped bool
	IsEmpty  bool
	Fault    *bundle.Fault
	// Links holds the lines of a witness's log that are in the file.
	Links hashchain.Follower

	// place is what the file's name and folder say of it, unless the user has named it as a log.
	place   bundle.Kind
	parsing parse.File
	framing string
	layers  []string

	mu       sync.Mutex // guards the readers
	raw      io.ReadCloser
	text     *decode.Text
	reader   *frame.Reader
	chunks   int
	tallying sync.Mutex

	// read counts bytes, and readers the workers that fill a chunk from the file or wait to.
	read, readers atomic.Int64
	finished      atomic.Bool
}

// HasRecords reports whether the file is a log. That of a witness is one even if nothing arrived.
func (item *Item) HasRecords() bool { return item.Total() > 0 || item.Links.HasAny() }

// Format describes how the file is written, from the outside in.
func (item *Item) Format() string {
	wrappers := slices.Sorted(slices.Values(item.Wrappers))
	return strings.Join(slices.Concat(item.layers, []string{item.framing}, wrappers), ", ")
}

func (item *Item) describe(descriptions []*source.Description) {
	item.IsMapped = slices.ContainsFunc(descriptions, givesRecords)
	for _, d := range descriptions {
		if d.IsForLeftovers {
			item.parsing.Leftovers = append(item.parsing.Leftovers, d)
		} else {
			item.parsing.Descriptions = append(item.parsing.Descriptions, d)
		}
	}
}

// isSearched reports whether the lines that give no record are searched for denied requests.
// A list of checksums is not, since it only names files.
func (item *Item) isSearched() bool {
	isFreeText := slices.Contains([]Kind{Data, Code, Report, Clutter}, item.Kind) ||
		item.Kind == Metadata && path.Ext(item.Name) == ".txt"
	return isFreeText && !slices.ContainsFunc(slices.Concat(item.parsing.Descriptions, item.parsing.Leftovers), ignoresAll)
}

// open leaves reader nil if there is nothing to parse.
func (item *Item) open() {
	var err error
	item.raw, err = item.Open()
	if err == nil {
		item.text, err = decode.Stream(counted{item.raw, &item.read}, item.Size)
	}
	if err != nil {
		item.fail(0, err)
		return
	}
	item.layers = item.text.Layers
	buffered := bufio.NewReaderSize(item.text, sniffSize)
	head, err := buffered.Peek(sniffSize)
	var source io.Reader = buffered
	if err != nil { // Peek has swallowed it
		source = io.MultiReader(bytes.NewReader(head), failing{err})
	}
	item.IsEmpty = len(bytes.TrimSpace(head)) == 0
	isReport := false
	if item.place != bundle.Metadata && beginsAsReport(head) {
		head = slices.Clone(head)
		var text reportText
		isReport, text = readReport(source)
		source, item.parsing.ReportEnd = text, text.end
	}
	item.Kind = item.kindByContent(head, isReport)
	item.parsing.IsContext, item.parsing.IsClutter = item.Kind == Context, item.Kind == Clutter
	item.parsing.IsAccountedFor = !item.isSearched()
	switch item.Kind {
	case Program, Archive:
		return
	case Result:
		source = item.readResult(source)
	}
	isParsed := item.Kind == Data || item.Kind == Context
	options := frame.Options{Name: item.Name, IsDescribed: item.IsMapped, TextOnly: !isParsed}
	item.reader = frame.NewReader(source, options)
}

// readResult returns the text again, to be searched for secrets.
func (item *Item) readResult(source io.Reader) io.Reader {
	text, err := io.ReadAll(io.LimitReader(source, benchfile.MaxSize+1))
	switch {
	case err != nil:
		item.fail(0, err)
	case len(text) > benchfile.MaxSize:
		item.fail(0, fmt.Errorf("it is larger than %d MiB, which no result is", benchfile.MaxSize>>20))
	case benchfile.IsSuites(text):
		var fault *benchfile.Fault
		if item.Recording, fault = benchfile.ParseSuites(item.Name, text); fault != nil {
			item.fail(fault.Line, errors.New(fault.Cause))
		}
	default:
		result, fault := benchfile.Parse(item.Name, text)
		if fault != nil {
			item.fail(fault.Line, errors.New(fault.Cause))
		} else {
			item.Result = result
		}
	}
	return io.MultiReader(bytes.NewReader(text), source)
}

// fail notes the first fault. Clutter has none, since it need not be text.
func (item *Item) fail(line int, err error) {
	detail := err.Error()
	if errors.Is(err, io.ErrUnexpectedEOF) {
		detail = "it is cut off"
	}
	if item.Fault == nil && item.place != bundle.Clutter {
		item.Fault = &bundle.Fault{Kind: bundle.Unreadable, File: item.Name, Line: line, Detail: detail}
	}
}

// finish reads whatever the parsers had no use for, so that the hash covers it.
func (item *Item) finish() {
	if item.reader != nil {
		item.framing = item.reader.Format()
		if item.reader.Err() != nil {
			item.fail(0, item.reader.Err())
		}
	}
	if item.raw != nil {
		if _, err := io.Copy(io.Discard, counted{item.raw, &item.read}); err != nil {
			item.fail(0, err)
		}
	}
	item.close()
	item.finished.Store(true)
}

func (item *Item) close() {
	if item.reader != nil {
		item.reader.Close()
	}
	if item.text != nil {
		item.text.Close()
	}
	if item.raw != nil {
		_ = item.raw.Close() // it was only read
	}
	item.reader, item.text, item.raw = nil, nil, nil
}

func (item *Item) add(t *record.Tally) {
	item.tallying.Lock()
	defer item.tallying.Unlock()
	item.Add(t)
}

// A counted reader adds up the bytes that pass.
type counted struct {
	source io.Reader
	n      *atomic.Int64
}

func (c counted) Read(p []byte) (int, error) {
	n, err := c.source.Read(p)
	c.n.Add(int64(n))
	return n, err
}

type failing struct{ err error }

func (f failing) Read([]byte) (int, error) { return 0, f.err }
