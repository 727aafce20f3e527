package parse

import (
	"bytes"
	"slices"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
	"github.com/govverify/govverify/verify/internal/read/record"
)

// The stores that keep each line in a row, beside labels or columns.
const (
	loki  = "Loki"
	azure = "Azure Log Analytics"
)

var (
	// lineColumns names the store that keeps a program's line under each key.
	lineColumns = map[string]string{
		"line": loki, "Line": loki,
		"LogMessage": azure, "LogEntry": azure, "Log_s": azure, "RawData": azure, "SyslogMessage": azure,
		"ResultDescription": azure, "Message": azure,
	}
	// labelColumns hold further labels, as an object.
	labelColumns = []string{"labels", "fields", "Properties", "customDimensions", "structuredMetadata", "parsed"}
	// rowTimes are the keys of which a row has one.
	rowTimes = []string{"timestamp", "Time", "TimeGenerated", "TimeGenerated [UTC]"}
)

// unwrapRow reads an object that is a row of a store, and reports whether it is one.
func (p *Parser) unwrapRow(o jsonscan.Scanned) bool {
	at := slices.IndexFunc(o.Members, func(m jsonscan.Member) bool {
		first := m.Value(o.Text)[0]
		return lineColumns[string(m.Key(o.Text))] != "" && (first == '"' || first == '{')
	})
	if at < 0 || !slices.ContainsFunc(rowTimes, func(key string) bool { return o.Get(key) != nil }) {
		return false
	}
	var labels flatObject
	for i, m := range o.Members {
		if i != at {
			labels.addLabel(m.Key(o.Text), m.Value(o.Text))
		}
	}
	p.readRow(lineColumns[string(o.Members[at].Key(o.Text))], o.Members[at].Value(o.Text), &labels)
	return true
}

// addLabel adds a column or, if it holds labels, each of those.
func (f *flatObject) addLabel(key, value []byte) {
	inner := jsonscan.Embedded(value)
	if !slices.Contains(labelColumns, string(key)) || inner[0] != '{' {
		f.addNew(key, value)
		return
	}
	f.addAllNew(jsonscan.Scan(inner))
}

// readRow reads a line with its labels. If the line is no record, its labels may be one, as
// they are where a program's attributes were stored as labels.
func (p *Parser) readRow(store string, line []byte, labels *flatObject) {
	p.shippedBy(store)
	before, accounted, noted := p.tally, p.accounted, len(p.unread)
	outer, outerMayGive := p.labels, p.labelsMayGiveFields
	p.labels = jsonscan.Scan(slices.Clone(labels.close()))
	p.labelsMayGiveFields = len(p.file.Descriptions) > 0 || slices.ContainsFunc(p.labels.Members, func(m jsonscan.Member) bool {
		meaning := p.keys.meaning(m.Key(p.labels.Text))
		return meaning.rank > 0 && labelFields.Has(meaning.field)
	})
	p.inner(bytes.TrimSpace(jsonscan.Text(line)), alone)
	row := p.labels
	p.labels, p.labelsMayGiveFields = outer, outerMayGive
	if p.accounted != accounted || p.tally.Unreadable != before.Unreadable {
		return
	}
	p.tally, p.unread = before, p.unread[:noted]
	labels.reset()
	labels.addAllNew(row)
	labels.addNew([]byte("body"), line)
	p.inner(labels.close(), stored)
}

// labelFields are those that a label may give. The answer and the time are the line's alone.
const labelFields = envelopeFields | 1<<model.TraceID

// inheritLabels gives the draft what the line leaves out and its labels say.
func (p *Parser) inheritLabels() {
	if len(p.labels.Members) > 0 {
		p.collect(p.labels, labelFields&^p.draft.Keys, "")
	}
}

// unwrapStream reads a stream of Loki's query API. Each of its values is a time, a line and perhaps more labels.
func (p *Parser) unwrapStream(o jsonscan.Scanned, values []byte) bool {
	stream := o.Get("stream")
	if stream == nil || stream[0] != '{' {
		return false
	}
	p.each(values, func(value []byte) {
		var labels flatObject
		labels.addAllNew(jsonscan.Scan(stream))
		cells := cellsOf(value)
		if len(cells) < 2 {
			p.unreadable(value, "a value of the stream is not a time and a line", true)
			return
		}
		labels.addNew([]byte("timestamp"), cells[0])
		more := jsonscan.Scan(cells[len(cells)-1])
		for _, m := range more.Members {
			labels.addLabel(m.Key(more.Text), m.Value(more.Text))
		}
		p.readRow(loki, cells[1], &labels)
	})
	return true
}

// unwrapTable reads a table of Azure's query API, whose rows are lists of cells.
func (p *Parser) unwrapTable(o jsonscan.Scanned, rows []byte) bool {
	var names [][]byte
	for _, column := range jsonscan.Elements(o.Get("columns")) {
		names = append(names, insideQuotes(jsonscan.First(column, "name")))
	}
	if len(names) == 0 {
		return false
	}
	p.shippedBy(azure)
	p.each(rows, func(row []byte) {
		cells := cellsOf(row)
		if len(cells) != len(names) {
			p.unreadable(row, "the row does not have one cell for each column", true)
			return
		}
		flat := p.newFlat()
		for i, cell := range cells {
			if !jsonscan.IsEmpty(cell) {
				flat.add(names[i], cell)
			}
		}
		p.inner(flat.close(), alone)
	})
	return true
}

func cellsOf(row []byte) (cells [][]byte) {
	for _, cell := range jsonscan.Elements(row) {
		cells = append(cells, cell)
	}
	return cells
}

// checkAnswer looks for the signs that Azure or Loki answered a query in part.
func (p *Parser) checkAnswer(o jsonscan.Scanned) {
	switch {
	case o.Get("tables") != nil && !jsonscan.IsEmpty(o.Get("error")):
		p.partial(o, "it ends with the error "+string(jsonscan.Text(jsonscan.First(o.Get("error"), "code"))))
	case jsonscan.First(o.Get("data"), "resultType") != nil && len(cellsOf(o.Get("warnings"))) > 0:
		p.partial(o, "it ends with the warning "+string(cellsOf(o.Get("warnings"))[0]))
	}
}

// isErrorAnswer reports whether an object is what Loki or Azure answers in place of a page.
func isErrorAnswer(o jsonscan.Scanned) bool {
	isLokis := string(o.Get("status")) == `"error"` && o.Get("error") != nil
	return isLokis || len(o.Members) == 1 && jsonscan.First(o.Get("error"), "code") != nil
}

// HasPages reports whether a file's lines came from a store whose query API answers in pages.
func HasPages(t *record.Tally) bool {
	return slices.Contains(t.Wrappers, loki) || slices.Contains(t.Wrappers, azure)
}
