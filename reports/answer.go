package reports

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"time"

	"github.com/govverify/govverify/verify/finding"
)

// The formats that an answer has, besides Table.
const (
	// CSV is for a spreadsheet: no cell can be a formula.
	CSV Format = "csv"
	// JSONLines is one JSON object on each line.
	JSONLines Format = "jsonl"
)

// A sheet writes lines of cells under named columns, as they come.
type sheet interface {
	text(value string)
	list(items []string)
	time(t time.Time)
	flag(value bool)
	number(n json.Number)
	// json takes any JSON value, and nil for null.
	json(value []byte)
	endLine() error
	// flush writes what the sheet still holds.
	flush() error
}

// rowColumns name the cells that writeRow writes.
var rowColumns = []string{
	"id", "run", "session", "scenario", "time", "tenant", "actor", "agent", "tier", "chain", "server", "tool",
	"decision", "reason", "policy", "scopes", "ran", "status", "findings", "arguments", "fields", "context",
	"file", "line", "link", "defects",
}

// briefColumns name the cells that writeBriefRow writes.
var briefColumns = []string{"time", "run", "id", "tenant", "actor", "agent", "tool", "decision", "ran", "findings"}

// countColumns follow the fields by which calls are grouped.
var countColumns = []string{"requests", "ran", "denied", "findings", "first", "last"}

// WriteAnswer renders a query's rows or groups as Table, CSV or JSONLines, in constant
// memory. A table has only the chief fields of a row. The notes are left to the caller.
func WriteAnswer(w io.Writer, answer *finding.Answer, format Format, options Options) error {
	out := bufio.NewWriterSize(w, 64<<10)
	columns := answerColumns(answer, format)
	write := writeRow
	var s sheet
	switch format {
	case Table:
		s = newTableSheet(out, columns, !isGrouped(answer), options)
		write = writeBriefRow
	case CSV:
		s = newCSVSheet(out, columns)
	case JSONLines:
		s = newJSONSheet(out, columns)
	default:
		return fmt.Errorf("the format %q is not available here", format)
	}
	var err error
	if !isGrouped(answer) {
		err = writeLines(s, answer.Rows, write)
	} else {
		err = writeLines(s, answer.Groups, writeGroup)
	}
	if err != nil {
		return err
	}
	return errors.Join(s.flush(), out.Flush())
}

// answerColumns puts by_ before the name of a field that a count has too.
func answerColumns(answer *finding.Answer, format Format) []string {
	switch {
	case !isGrouped(answer) && format == Table:
		return briefColumns
	case !isGrouped(answer):
		return rowColumns
	}
	var columns []string
	for _, name := range answer.By {
		if slices.Contains(countColumns, name) {
			name = "by_" + name
		}
		columns = append(columns, name)
	}
	columns = append(columns, countColumns...)
	if answer.HasSum {
		columns = append(columns, "sum")
	}
	return columns
}

func isGrouped(answer *finding.Answer) bool { return len(answer.By) > 0 || answer.HasSum }

// timeText is empty for an unknown time.
func timeText(t time.Time, layout string) string {
	if t.IsZero() {
		return ""
	}
	return t.Format(layout)
}

func whole(n int) json.Number { return json.Number(strconv.Itoa(n)) }

func writeLines[T any](s sheet, items iter.Seq2[*T, error], write func(sheet, *T)) error {
	for item, err := range items {
		if err != nil {
			return err
		}
		write(s, item)
		if err := s.endLine(); err != nil {
			return err
		}
	}
	return nil
}

func writeRow(s sheet, r *finding.Row) {
	s.text(r.ID)
	s.text(r.Run)
	s.text(r.Session)
	s.text(r.Scenario)
	s.time(r.Time)
	s.text(r.Tenant)
	s.text(r.Actor)
	s.text(r.Agent)
	s.text(r.Tier)
	s.list(r.Chain)
	s.text(r.Server)
	s.text(r.Tool)
	s.text(r.Decision)
	s.text(r.Reason)
	s.text(r.Policy)
	s.list(r.Scopes)
	s.flag(r.Ran)
	s.text(r.Status)
	s.list(r.Findings)
	s.json(r.Arguments)
	s.json(r.Fields)
	s.json(r.Context)
	s.text(r.File)
	s.number(whole(r.Line))
	s.text(r.Link)
	s.list(r.Defects)
}

func writeBriefRow(s sheet, r *finding.Row) {
	s.time(r.Time)
	s.text(r.Run)
	s.text(r.ID)
	s.text(r.Tenant)
	s.text(r.Actor)
	s.text(r.Agent)
	s.text(r.Tool)
	s.text(r.Decision)
	s.flag(r.Ran)
	s.list(r.Findings)
}

func writeGroup(s sheet, g *finding.Group) {
	for _, value := range g.Values {
		s.json(value)
	}
	s.number(whole(g.Requests))
	s.number(whole(g.Ran))
	s.number(whole(g.Denied))
	s.number(whole(g.Findings))
	s.time(g.First)
	s.time(g.Last)
	if g.Sum != "" {
		s.number(g.Sum)
	}
}
