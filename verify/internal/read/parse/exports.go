package parse

import (
	"bytes"
	"math"
	"slices"
	"strconv"

	"github.com/govverify/govverify/verify/internal/read/jsonscan"
	"github.com/govverify/govverify/verify/internal/read/record"
)

// partial reports that an export says of itself that something is missing.
func (p *Parser) partial(o jsonscan.Scanned, cause string) {
	p.tally.IsPartial = true
	p.unreadable(o.Text[:min(len(o.Text), record.MaxValue)], "the export is partial: "+cause, true)
}

// checkSearch looks for the signs that Elasticsearch did not search everything.
func (p *Parser) checkSearch(o jsonscan.Scanned) {
	switch {
	case string(o.Get("timed_out")) == "true":
		p.partial(o, "the search timed out")
	case string(o.Get("terminated_early")) == "true":
		p.partial(o, "the search was ended early")
	case number(jsonscan.First(o.Get("_shards"), "failed")) > 0:
		p.partial(o, "a shard failed")
	}
}

func (p *Parser) countHits(o jsonscan.Scanned, hits []byte) {
	for range jsonscan.Elements(hits) {
		p.tally.Hits++
	}
	total := o.Get("total")
	if string(jsonscan.First(total, "relation")) == `"gte"` {
		p.partial(o, "its total is only a lower bound; search with track_total_hits")
	}
	p.tally.HitsTotal = max(p.tally.HitsTotal, number(total), number(jsonscan.First(total, "value")))
}

// number returns 0 for anything but a number.
func number(raw []byte) int {
	n, _ := strconv.ParseFloat(string(raw), 64)
	return int(min(n, math.MaxInt32))
}

// checkQuery reports whether an object is an answer of CloudWatch Logs Insights, and looks for the signs
// that it is partial.
func (p *Parser) checkQuery(o jsonscan.Scanned) bool {
	status := string(jsonscan.Text(o.Get("status")))
	if slices.Contains([]string{"Scheduled", "Running", "Failed", "Cancelled", "Timeout", "Unknown"}, status) {
		p.partial(o, "the query's status is "+status)
		return true
	}
	p.tally.HitsTotal = max(p.tally.HitsTotal, number(jsonscan.First(o.Get("statistics"), "recordsMatched")))
	return status == "Complete"
}

// queryRow reads a row of CloudWatch Logs Insights: its message or, if it has none, its fields.
func (p *Parser) queryRow(row []byte) bool {
	flat := p.newFlat()
	var message, pointer []byte
	for _, cell := range jsonscan.Elements(row) {
		field, value := jsonscan.First(cell, "field"), jsonscan.First(cell, "value")
		switch {
		case field == nil || field[0] != '"' || value == nil:
		case string(field) == `"@message"`:
			message = value
		case string(field) == `"@ptr"`:
			pointer = value
			fallthrough
		default:
			flat.add(field[1:len(field)-1], value)
		}
	}
	if message == nil && len(flat.text) == 0 {
		return false
	}
	p.tally.Hits++
	p.shippedBy("CloudWatch")
	outer := p.copyID
	p.copyID = pointer
	defer func() { p.copyID = outer }()
	if message != nil {
		p.inner(bytes.TrimSpace(jsonscan.Text(message)), alone)
	} else {
		p.inner(flat.close(), alone)
	}
	return true
}

// journalMessage reads what journald has written as text or as bytes, or has left out.
func (p *Parser) journalMessage(o jsonscan.Scanned, value []byte) bool {
	if string(value) == "null" {
		p.partial(o, "journald left out a long message; export it with journalctl --all")
		return true
	}
	var text []byte
	for _, element := range jsonscan.Elements(value) {
		c, err := strconv.ParseUint(string(element), 10, 8)
		if err != nil {
			return p.unwrapValue(value, alone)
		}
		text = append(text, byte(c))
	}
	if text == nil {
		return p.unwrapValue(value, alone)
	}
	p.hasSecret = true // The search of the chunk saw only digits.
	p.inner(bytes.TrimSpace(text), alone)
	return true
}
