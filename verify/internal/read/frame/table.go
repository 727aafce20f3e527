package frame

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
	"github.com/govverify/govverify/verify/internal/read/record"
)

const maxTitleLines = 50

// footer knows "(12 rows)" and "Exported by ops" from the first cell of a row that is cut off.
var footer = regexp.MustCompile(`^(?:[(#]|\pL+:? \S|\d+ \pL{3})`)

// A header is the line that names a table's columns.
type header struct {
	above     int // lines of title
	separator rune
	names     []string
}

// findHeader looks for a line that names a request ID and another field, or a
// wrapper's column. In a file that its name or a mapping calls a table, the
// widest line that comes first will do.
func findHeader(head []byte, options Options) (header, bool) {
	var widest header
	number := 0
	for line := range bytes.Lines(head) {
		isJSON := bytes.Contains(line, []byte(`{"`)) || bytes.HasPrefix(bytes.TrimSpace(line), []byte("{"))
		if number == maxTitleLines || isJSON {
			break
		}
		for _, separator := range ",;\t|" {
			if line[0] == '|' || !bytes.ContainsRune(line, separator) { // a table in Markdown is prose
				continue
			}
			names, _ := newCSV(bytes.NewReader(line), separator).Read() // no names, no header
			for i, name := range names {
				names[i] = strings.TrimSpace(name)
			}
			h := header{number, separator, names}
			if namesRecords(names) && !isBanner(h, head) {
				return h, true
			} else if len(names) > max(1, len(widest.names)) && !bytes.Contains(line, []byte("=")) {
				widest = h
			}
		}
		number++
	}
	name := strings.ToLower(options.Name)
	isNamed := strings.Contains(name, ".csv") || strings.Contains(name, ".tsv")
	isDescribed := options.IsDescribed && number > 0 && !bytes.Contains(head, []byte(`{"`))
	return widest, widest.names != nil && (isNamed || isDescribed && !isSentence(widest.names) && !isBanner(widest, head))
}

// isSentence knows a line of a log that merely has a comma, as in its time.
func isSentence(cells []string) bool {
	const maxWords = 4
	isLong := func(cell string) bool { return strings.Count(cell, " ") >= maxWords }
	return strings.ContainsAny(cells[0], ":[") || slices.ContainsFunc(cells, isLong)
}

// isBanner knows a line such as "Fields: ts, request_id, tool" above records that are no rows.
func isBanner(h header, head []byte) bool {
	number, hasOtherRecords := 0, false
	for line := range bytes.Lines(head) {
		number++
		if number <= h.above+1 {
			continue
		}
		if number > h.above+maxTitleLines {
			break
		}
		text := bytes.TrimSpace(line)
		isJSON := bytes.HasPrefix(text, []byte("{"))
		cells, err := newCSV(bytes.NewReader(line), h.separator).Read()
		isRow := err == nil && len(cells) == len(h.names) || errors.Is(err, csv.ErrQuote)
		if isRow && !isJSON && !NamesRequest(line) || isRow && h.separator == '\t' {
			return false
		}
		hasOtherRecords = hasOtherRecords || isJSON || NamesRequest(line) || bytes.Contains(line, []byte("="))
	}
	return hasOtherRecords
}

func namesRecords(names []string) bool {
	var found model.FieldSet
	for _, name := range names {
		field, ok := record.FieldNamed(name)
		if ok {
			found |= 1 << field
		} else if name == "_raw" || name == "@message" || name == "textPayload" {
			return true
		}
	}
	const answers = 1<<model.Verdict | 1<<model.Invoked | 1<<model.ReceivedAt
	if found.Has(model.RequestID) {
		return found != 1<<model.RequestID
	}
	return found.Has(model.Tool) && found&answers != 0
}

func newCSV(r io.Reader, separator rune) *csv.Reader {
	rows := csv.NewReader(r)
	rows.Comma = separator
	rows.FieldsPerRecord = -1
	rows.LazyQuotes = separator == '\t' // Most writers of TSV quote nothing.
	rows.TrimLeadingSpace = separator != '\t'
	return rows
}

// frameTable emits each row as a JSON object.
func (r *Reader) frameTable(h header) {
	r.format = "CSV"
	if h.separator == '\t' {
		r.format = "TSV"
	}
	for range h.above + 1 {
		r.copyLine(Prose)
	}
	above, feed := r.window.line-1, &rowFeed{window: &r.window}
	rows := newCSV(feed, h.separator)
	rows.ReuseRecord = true
	var object []byte
	for !r.stopped {
		feed.left = MaxEntry
		cells, err := rows.Read()
		if fault, ok := errors.AsType[*csv.ParseError](err); ok {
			cause := "the row is cut off or malformed: " + fault.Err.Error()
			r.add(Entry{Kind: Broken, Line: above + fault.StartLine, Cause: cause}, nil)
			continue
		} else if err != nil {
			if feed.left <= 0 {
				r.window.err = errors.New("a row is unreadable, since " + tooLarge)
			}
			return
		}
		line, _ := rows.FieldPos(0)
		object = r.row(h, above+line, cells, object[:0])
	}
}

// row emits one row, and returns the buffer in which it built the object.
func (r *Reader) row(h header, line int, cells []string, object []byte) []byte {
	separator := string(h.separator)
	filled := len(cells)
	for filled > 0 && strings.TrimSpace(cells[filled-1]) == "" {
		filled--
	}
	// A quote that is never closed takes the following rows into its cell.
	holdsRows := func(cell string) bool {
		return h.separator == '\t' && strings.Contains(cell, "\n") && strings.Count(cell, separator) >= len(h.names)-1
	}
	isFooter := filled == 1 && len(h.names) > 2 && footer.MatchString(cells[0])
	var cause string
	switch {
	case filled == 0 || slices.Equal(cells, h.names) || isFooter:
		r.emit(Prose, line, []byte(cells[0]))
		return object
	case len(cells) < len(h.names) || filled > len(h.names):
		cause = fmt.Sprintf("the row has %d cells, and the header %d", len(cells), len(h.names))
	case slices.ContainsFunc(cells, holdsRows):
		cause = "a quote in the row is never closed"
	}
	if cause != "" {
		r.add(Entry{Kind: Broken, Line: line, Cause: cause}, []byte(strings.Join(cells, separator)))
		return object
	}
	for i, name := range h.names {
		object = append(jsonscan.AppendString(append(object, ','), name), ':')
		switch cell := strings.TrimSpace(cells[i]); cell {
		case "", "null", "NULL", "None", `\N`:
			object = append(object, "null"...)
		default:
			object = jsonscan.AppendString(object, cell)
		}
	}
	object[0] = '{'
	object = append(object, '}')
	r.emit(Content, line, object)
	return object
}

// A rowFeed reads from the window, and no further than one row may reach.
type rowFeed struct {
	window *window
	left   int
}

func (f *rowFeed) Read(p []byte) (int, error) {
	if f.left <= 0 {
		return 0, io.ErrShortBuffer
	}
	if len(f.window.rest) == 0 && !f.window.more() {
		return 0, f.window.err
	}
	n := copy(p, f.window.rest)
	f.window.rest, f.left = f.window.rest[n:], f.left-n
	return n, nil
}
