package parse

import (
	"slices"

	"github.com/govverify/govverify/verify/internal/read/jsonscan"
)

// attributeKeys are those under which stores keep the attributes of a log record or a span, as an object.
var attributeKeys = []string{"attributes", "Attributes", "LogAttributes", "SpanAttributes"}

// storedNames gives the name in a flat object of each key that a store has its own name for.
var storedNames = map[string]string{
	"Body":       "body",
	"SpanName":   "name",
	"Name":       "name",
	"event_name": "event.name",
	"EventName":  "event.name",
	"Timestamp":  "@timestamp",
	"timestamp":  "@timestamp",
}

// findAttributes returns the index of the member in which a store keeps attributes, or -1.
func (p *Parser) findAttributes(o jsonscan.Scanned) int {
	for i, m := range o.Members {
		key := m.Key(o.Text)
		isNamedSo := len(key) >= len("attributes") && key[len(key)-1] == 's' && slices.Contains(attributeKeys, string(key))
		if isNamedSo {
			p.entry.Trace.Enter(m.Value(o.Text))
		}
		if isNamedSo && jsonscan.Embedded(m.Value(o.Text))[0] == '{' {
			return i
		}
	}
	return -1
}

// flattenStored reads telemetry that a store has kept as it would have been read in OTLP. It reports
// whether the object has attributes.
func (p *Parser) flattenStored(o jsonscan.Scanned) bool {
	at := p.findAttributes(o)
	if at < 0 {
		return false
	}
	flat := p.newFlat()
	attributes := jsonscan.Scan(jsonscan.Embedded(o.Members[at].Value(o.Text)))
	for _, m := range attributes.Members {
		flat.add(m.Key(attributes.Text), m.Value(attributes.Text))
	}
	for i, m := range o.Members {
		key, value := m.Key(o.Text), m.Value(o.Text)
		name, ok := storedNames[string(key)]
		if ok {
			key = []byte(name)
		}
		switch {
		case i == at:
		case string(key) == "body" && jsonscan.First(value, "text") != nil:
			flat.addNew(key, jsonscan.First(value, "text"))
		case string(key) == "resource" && jsonscan.First(value, "attributes") != nil:
			flat.addAllNew(jsonscan.Scan(jsonscan.First(value, "attributes")))
		case string(key) == "resource" || string(key) == "ResourceAttributes":
			flat.addAllNew(jsonscan.Scan(value))
		default:
			flat.addNew(key, value)
		}
	}
	p.inner(flat.close(), stored)
	return true
}
