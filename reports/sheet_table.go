package reports

import (
	"bufio"
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/olekukonko/tablewriter/pkg/twwidth"
)

const (
	// sampledLines is how many lines a table holds back, to take its columns' widths from them.
	sampledLines = 1000
	// maxColumnWidth keeps one long value from pushing every line apart. No value is cut.
	maxColumnWidth = 40
	columnGap      = 2
)

// A tableSheet writes aligned columns, with one line for each row however wide it is. Unlike
// the tables of a report it streams, since an answer may have millions of rows.
type tableSheet struct {
	out     *bufio.Writer
	screen  *terminal
	columns []tableColumn
	// mayHide says that the columns which tell no call from another may be hidden.
	mayHide bool
	// sample has the lines that are held back. It is nil once they are written.
	sample [][]string
	cells  []string
	line   []byte
}

type tableColumn struct {
	name     string
	width    int
	isNumber bool
	isHidden bool
}

func newTableSheet(out *bufio.Writer, names []string, isOfRows bool, options Options) *tableSheet {
	s := &tableSheet{out: out, screen: newTerminal(options), mayHide: isOfRows, sample: [][]string{}}
	for _, name := range names {
		s.columns = append(s.columns, tableColumn{name: plain(name)})
	}
	return s
}

func (s *tableSheet) text(value string)   { s.cells = append(s.cells, plain(value)) }
func (s *tableSheet) list(items []string) { s.text(strings.Join(items, ", ")) }
func (s *tableSheet) json(value []byte)   { s.text(cellText(value)) }

func (s *tableSheet) flag(value bool) {
	if value {
		s.text("yes")
	} else {
		s.text("no")
	}
}

func (s *tableSheet) number(n json.Number) {
	s.columns[len(s.cells)].isNumber = true
	s.text(string(n))
}

// time writes whole seconds, which keeps a line short.
func (s *tableSheet) time(t time.Time) { s.text(timeText(t, time.RFC3339)) }

func (s *tableSheet) endLine() error {
	cells := s.cells
	s.cells = s.cells[:0]
	if s.sample == nil {
		return s.writeLine(cells, unstyled)
	}
	s.sample = append(s.sample, slices.Clone(cells))
	if len(s.sample) < sampledLines {
		return nil
	}
	s.mayHide = false // A later line may differ.
	return s.flush()
}

// flush writes the header and the sample. A table with no line has no header either.
func (s *tableSheet) flush() error {
	if len(s.sample) == 0 {
		return nil
	}
	var header []string
	for i := range s.columns {
		s.fit(i)
		header = append(header, s.columns[i].name)
	}
	err := s.writeLine(header, dim)
	for _, cells := range s.sample {
		if err == nil {
			err = s.writeLine(cells, unstyled)
		}
	}
	s.sample = nil
	return err
}

// fit gives a column the width of the sample. It hides the run, the tenant or the agent
// if that is the same throughout the sample.
func (s *tableSheet) fit(i int) {
	column := &s.columns[i]
	column.width = min(displayWidth(column.name), maxColumnWidth)
	column.isHidden = s.mayHide && slices.Contains([]string{"run", "tenant", "agent"}, column.name)
	for _, cells := range s.sample {
		column.width = max(column.width, min(displayWidth(cells[i]), maxColumnWidth))
		column.isHidden = column.isHidden && cells[i] == s.sample[0][i]
	}
}

func (s *tableSheet) writeLine(cells []string, style style) error {
	line := s.line[:0]
	for i, column := range s.columns {
		if column.isHidden {
			continue
		}
		cell := cells[i]
		if cell == "" && i < len(cells)-1 {
			cell = "-"
		}
		lacking := max(column.width-displayWidth(cell), 0)
		if column.isNumber {
			line = appendSpaces(line, lacking)
			lacking = 0
		}
		line = append(line, s.screen.paint(style, cell)...)
		line = appendSpaces(line, lacking+columnGap)
	}
	s.line = append(bytes.TrimRight(line, " "), '\n')
	_, err := s.out.Write(s.line)
	return err
}

// spaces is as long as the widest gap.
var spaces = strings.Repeat(" ", maxColumnWidth+columnGap)

func appendSpaces(line []byte, n int) []byte { return append(line, spaces[:n]...) }

func displayWidth(text string) int {
	if isPrintableASCII(text) {
		return len(text)
	}
	return twwidth.WidthNoCache(text)
}
