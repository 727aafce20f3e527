package parse

import (
	"bytes"
	"slices"

	"github.com/govverify/govverify/verify/internal/read/frame"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
)

var (
	// payloadKeys hold one entry, as an object or as text.
	payloadKeys = []string{
		"jsonPayload", "textPayload", "_source", "_raw", "result", "MESSAGE", "message", "@message", "log", "body",
		"event",
	}
	// A line with "msg" is marked too, since a message bears on its role.
	wrapperKeys = slices.Concat(frame.ListKeys, payloadKeys, []string{"msg"})

	// entryIDKeys hold the ID that a store gives each entry, by which exports that overlap are told from repeats.
	entryIDKeys = []string{"insertId", "eventId", "_id", "__CURSOR", "_ItemId"}

	// shippers names the product that a key belongs to. Any log may have one of the other keys.
	shippers = map[string]string{
		"events":        "CloudWatch",
		"logEvents":     "CloudWatch",
		"@message":      "CloudWatch",
		"jsonPayload":   "Cloud Logging",
		"textPayload":   "Cloud Logging",
		"_raw":          "Splunk",
		"_source":       "Elasticsearch",
		"MESSAGE":       "journald",
		"resourceLogs":  "OTLP",
		"resourceSpans": "OTLP",
	}
)

// unwrap reads what a shipper has put inside an object, and reports whether
// there was anything. The wrapper's own time is never the record's.
func (p *Parser) unwrap(o jsonscan.Scanned) bool {
	for _, m := range o.Members {
		if p.lesson != nil && (p.keys.meaning(m.Key(o.Text)).marks.isWrapper || string(m.Key(o.Text)) == "preview") {
			p.lesson.Inspect(m.Value(o.Text))
		}
	}
	if string(jsonscan.Text(o.Get("preview"))) == "true" { // Splunk sends a preview's rows again.
		p.dismiss(o.Text)
		return true
	}
	outer, accounted := p.copyID, p.accounted
	for _, key := range entryIDKeys {
		id := o.Get(key)
		// A number under such a key is more likely a kind of event, as in .NET's logs.
		if len(id) > len(`""`) && id[0] == '"' {
			p.copyID = id
		}
	}
	defer func() { p.copyID = outer }()
	p.checkAnswer(o)
	if p.unwrapRow(o) || p.flattenStored(o) {
		p.unwrapped++
		return true
	}
	before, draft := p.tally, p.draft
	wrapped, isShipped := p.unwrapMembers(o)
	if len(wrapped) == 0 {
		return false
	}
	if !isShipped && p.accounted == accounted && p.tally.Unreadable == before.Unreadable {
		// What lay inside was no record, so this is one object of unknown shape.
		p.tally, p.draft = before, draft
		return false
	}
	p.unwrapped++
	if p.accounted == accounted {
		p.noteShell(o, func(member int) bool { return slices.Contains(wrapped, member) })
	}
	return true
}

// unwrapMembers returns the indexes of the members that held entries, and whether one is a list or a shipper's.
func (p *Parser) unwrapMembers(o jsonscan.Scanned) (wrapped []int, isShipped bool) {
	line := p.place.Line
	for i, m := range o.Members {
		key, value := string(m.Key(o.Text)), m.Value(o.Text)
		if key == "msg" || !slices.Contains(wrapperKeys, key) {
			continue
		}
		p.place.Line = line + bytes.Count(o.Text[:m.Start], []byte("\n"))
		if p.unwrapMember(o, key, value) {
			wrapped = append(wrapped, i)
			isShipped = isShipped || shippers[key] != "" || value[0] != '{' || key == "hits" ||
				key == "result" && o.Get("preview") != nil
			p.shippedBy(shippers[key])
		}
	}
	p.place.Line = line
	return wrapped, isShipped
}

func (p *Parser) shippedBy(shipper string) {
	if shipper != "" && !slices.Contains(p.tally.Wrappers, shipper) {
		p.tally.Wrappers = append(p.tally.Wrappers, shipper)
	}
}

func (p *Parser) unwrapMember(o jsonscan.Scanned, key string, value []byte) bool {
	switch {
	case key == "resourceLogs":
		return p.flattenOTLP(value, "scopeLogs", "logRecords")
	case key == "resourceSpans":
		return p.flattenOTLP(value, "scopeSpans", "spans")
	case key == "MESSAGE":
		return p.journalMessage(o, value)
	case key == "values" && value[0] == '[':
		return p.unwrapStream(o, value)
	case key == "rows" && value[0] == '[' && p.unwrapTable(o, value):
		return true
	case key == "tables" && value[0] == '[', key == "result" && o.Get("resultType") != nil:
		return p.unwrapValue(value, alone) || len(value) == len("[]")
	case key == "hits" && value[0] == '{':
		p.checkSearch(o)
	case key == "hits" && value[0] == '[':
		p.countHits(o, value)
		return p.unwrapValue(value, alone) || len(value) == len("[]")
	case key == "results" && value[0] == '[':
		isQuery := p.checkQuery(o)
		return p.unwrapValue(value, alone) || isQuery
	case value[0] == '[' && !slices.Contains(frame.ListKeys, key):
		return false
	case value[0] == '{' && shippers[key] == "":
		return p.unwrapValue(value, nested)
	}
	return p.unwrapValue(value, alone)
}

// unwrapValue reads an object, the entries of a list, or a string that holds a record.
func (p *Parser) unwrapValue(value []byte, nesting nesting) (found bool) {
	switch value[0] {
	case '{':
		p.inner(value, nesting)
		return true
	case '[':
		p.each(value, func(element []byte) {
			if element[0] == '[' {
				found = p.queryRow(element) || found
			} else {
				found = p.unwrapValue(element, nesting) || found
			}
		})
	case '"':
		found = holdsObject(value) || p.holdsPairs(value)
		if found {
			p.inner(bytes.TrimSpace(jsonscan.Text(value)), nesting)
		}
	}
	return found
}

func holdsObject(text []byte) bool {
	if !bytes.Contains(text, []byte("{")) {
		return false
	}
	return bytes.Contains(text, []byte(`\"`)) || bytes.Contains(text, []byte(`\u0022`)) || frame.NamesRequest(text)
}

// inner reads an entry that lay inside another.
func (p *Parser) inner(text []byte, nesting nesting) {
	p.spoil()
	if p.depth+1 >= maxWrapping {
		p.unreadable(text, "it is wrapped too many times over", false)
		p.noteUnread(text)
		return
	}
	outer := p.nesting
	p.depth, p.nesting = p.depth+1, nesting
	p.line(text)
	p.depth, p.nesting = p.depth-1, outer
}

// each visits an array's elements, with p.place on the line of each.
func (p *Parser) each(array []byte, visit func(element []byte)) {
	first := p.place.Line
	// The ID of an entry that holds a list does not tell the list's elements apart.
	outer := p.copyID
	p.copyID = nil
	line, counted := first, 0
	for offset, element := range jsonscan.Elements(array) {
		line, counted = line+bytes.Count(array[counted:offset], []byte("\n")), offset
		p.place.Line = line
		visit(element)
	}
	p.place.Line, p.copyID = first, outer
}
