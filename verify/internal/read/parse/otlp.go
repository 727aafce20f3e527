package parse

import (
	"bytes"

	"github.com/govverify/govverify/verify/internal/read/jsonscan"
	"github.com/govverify/govverify/verify/internal/read/source"
)

// maxValueDepth is how deep the values of attributes may nest.
const maxValueDepth = 32

// An otlpBatch is a list of resources, which is being read.
type otlpBatch struct {
	parser              *Parser
	cursor              jsonscan.Cursor
	scopesKey, itemsKey string
	// shared holds the attributes of the resource.
	shared jsonscan.Scanned
	// body is scratch space.
	body []byte
	// counted is the offset up to which lines have been counted.
	counted int
}

// flattenOTLP reads each log record or span as one flat object: its attributes, those of its
// resource, its name, kind, body and status, and "@timestamp".
func (p *Parser) flattenOTLP(resources []byte, scopesKey, itemsKey string) bool {
	b := otlpBatch{parser: p, cursor: jsonscan.Cursor{Text: resources}, scopesKey: scopesKey, itemsKey: itemsKey}
	b.cursor.Elements(b.resource)
	return true
}

func (b *otlpBatch) resource() {
	c := &b.cursor
	b.shared = jsonscan.Scanned{}
	hasResource := false
	// Scopes that come before their resource are read after it.
	var postponed []int
	c.Members(func(key []byte) {
		switch {
		case string(key) == "resource":
			var flat flatObject
			c.Members(func(key []byte) {
				if string(key) == "attributes" {
					flat.addAttributes(c, 0)
				}
			})
			b.shared, hasResource = jsonscan.Scan(flat.close()), true
		case string(key) != b.scopesKey:
		case hasResource && postponed == nil:
			c.Elements(b.scope)
		default:
			postponed = append(postponed, c.At)
		}
	})
	end := c.At
	for _, c.At = range postponed {
		c.Elements(b.scope)
	}
	c.At = end
}

func (b *otlpBatch) scope() {
	b.cursor.Members(func(key []byte) {
		if string(key) == b.itemsKey {
			b.cursor.Elements(b.item)
		}
	})
}

func (b *otlpBatch) item() {
	p, c := b.parser, &b.cursor
	p.place.Line += bytes.Count(c.Text[b.counted:c.At], []byte("\n"))
	b.counted = c.At
	flat := p.newFlat()
	var body, eventName, name, kind, status []byte
	var times [3][]byte
	isDismissed := false
	c.Members(func(key []byte) {
		if isDismissed {
			return
		}
		switch string(key) {
		case "attributes":
			flat.addAttributes(c, 0)
		case "body":
			b.body = appendAnyValue(b.body[:0], c, 0)
			body, isDismissed = b.body, p.dismissesBody(b.body)
		case "eventName":
			eventName = c.Take()
		case "name":
			name = c.Take()
		case "kind":
			kind = c.Take()
		case "status":
			status = c.Take()
		case "startTimeUnixNano":
			times[0] = c.Take()
		case "timeUnixNano":
			times[1] = c.Take()
		case "observedTimeUnixNano":
			times[2] = c.Take()
		}
	})
	if isDismissed {
		p.dismiss(nil)
		return
	}
	flat.addAllNew(b.shared)
	flat.addNew([]byte("body"), body)
	flat.addNew([]byte("event.name"), eventName)
	flat.addNew([]byte("name"), name)
	flat.addNew([]byte("kind"), kind)
	flat.addNew([]byte("status"), status)
	for _, at := range times {
		if string(jsonscan.Text(at)) != "0" {
			flat.addNew([]byte("@timestamp"), at)
		}
	}
	p.inner(flat.close(), alone)
}

// dismissesBody reports whether a log record is known by its body to be no record. Most are,
// and their attributes need not be taken apart.
func (p *Parser) dismissesBody(body []byte) bool {
	return !p.hasSecret && len(p.file.Descriptions) == 0 && source.IgnoresBody(body)
}

// addAttributes adds a list of keys and values, and moves past it.
func (f *flatObject) addAttributes(c *jsonscan.Cursor, depth int) {
	c.Elements(func() {
		if f.addCompact(c) {
			return
		}
		var key []byte
		valueAt := -1
		c.Members(func(name []byte) {
			switch {
			case string(name) == "key" && c.Text[c.At] == '"':
				key = c.Take()
			case string(name) == "value" && key != nil:
				f.addKey(key[1 : len(key)-1])
				f.text, key = appendAnyValue(f.text, c, depth), nil
			case string(name) == "value":
				valueAt = c.At
			}
		})
		if key != nil && valueAt >= 0 {
			f.addKey(key[1 : len(key)-1])
			f.text = appendAnyValue(f.text, &jsonscan.Cursor{Text: c.Text, At: valueAt}, depth)
		}
	})
}

// addCompact adds an attribute that is a scalar, spelled as exporters spell it. Most of a batch is such.
// It leaves the cursor alone at any other.
func (f *flatObject) addCompact(c *jsonscan.Cursor) bool {
	ahead := *c
	if !ahead.Skip(`{"key":`) {
		return false
	}
	key := ahead.Take()
	if len(key) == 0 || key[0] != '"' || !ahead.Skip(`,"value":{"`) {
		return false
	}
	if !ahead.Skip(`stringValue":`) && !ahead.Skip(`intValue":`) && !ahead.Skip(`boolValue":`) {
		return false
	}
	value := ahead.Take()
	if len(value) == 0 || !ahead.Skip(`}}`) {
		return false
	}
	f.add(key[1:len(key)-1], value)
	*c = ahead
	return true
}

// appendAnyValue turns OTLP's {"stringValue": "a"} and its kin into plain JSON, and moves past it.
func appendAnyValue(out []byte, c *jsonscan.Cursor, depth int) []byte {
	start := len(out)
	c.Members(func(kind []byte) {
		switch {
		case len(out) > start || depth > maxValueDepth:
		case string(kind) == "kvlistValue":
			var flat flatObject
			values(c, func() { flat.addAttributes(c, depth+1) })
			out = append(out, flat.close()...)
		case string(kind) == "arrayValue":
			out = append(out, '[')
			values(c, func() { c.Elements(func() { out = append(appendAnyValue(out, c, depth+1), ',') }) })
			out = append(bytes.TrimSuffix(out, []byte(",")), ']')
		default:
			out = append(out, c.Take()...)
		}
	})
	if len(out) == start {
		return append(out, "null"...)
	}
	return out
}

// values calls visit with the cursor at the list inside a kvlistValue or an arrayValue.
func values(c *jsonscan.Cursor, visit func()) {
	c.Members(func(key []byte) {
		if string(key) == "values" {
			visit()
		}
	})
}
