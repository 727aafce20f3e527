package reports

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// A csvSheet writes RFC 4180 with a header. A list or an object is a cell of JSON.
type csvSheet struct {
	out   *csv.Writer
	cells []string
}

func newCSVSheet(out io.Writer, columns []string) *csvSheet {
	s := &csvSheet{out: csv.NewWriter(out)}
	for _, name := range columns {
		s.text(name)
	}
	_ = s.endLine() // The writer keeps an error, and gives it again.
	return s
}

func (s *csvSheet) text(value string)    { s.cells = append(s.cells, spreadsheetText(value)) }
func (s *csvSheet) flag(value bool)      { s.cells = append(s.cells, strconv.FormatBool(value)) }
func (s *csvSheet) number(n json.Number) { s.cells = append(s.cells, string(n)) }
func (s *csvSheet) time(t time.Time)     { s.cells = append(s.cells, timeText(t, time.RFC3339Nano)) }
func (s *csvSheet) json(value []byte)    { s.text(cellText(value)) }
func (s *csvSheet) list(items []string)  { s.text(string(appendJSONList(nil, items))) }

func (s *csvSheet) endLine() error {
	err := s.out.Write(s.cells)
	s.cells = s.cells[:0]
	return err
}

func (s *csvSheet) flush() error {
	s.out.Flush()
	return s.out.Error()
}

// spreadsheetText makes a text plain, and puts an apostrophe wherever a formula could
// begin: at its start, and after a semicolon, which parts the cells in many countries.
func spreadsheetText(text string) string {
	text = plain(text)
	if strings.IndexByte(text, ';') < 0 {
		return withoutFormula(text)
	}
	return strings.Join(textsOf(strings.Split(text, ";"), withoutFormula), ";")
}

func withoutFormula(text string) string {
	for _, r := range text {
		switch r {
		case '=', '+', '-', '@', '＝', '＋', '－', '＠':
			return "'" + text
		}
		if r != '"' && !unicode.IsSpace(r) {
			break
		}
	}
	return text
}
