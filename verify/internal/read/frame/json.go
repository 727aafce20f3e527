package frame

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/govverify/govverify/verify/internal/read/jsonscan"
)

var tooLarge = fmt.Sprintf("it is larger than %d MiB", MaxEntry>>20)

const jsonLines = "JSON Lines"

// ListKeys are the keys under which a shipper's wrapper holds many entries. A large
// list is streamed: each element becomes an entry, inside a copy of the wrapper.
var ListKeys = []string{
	"events", "logEvents", "results", "hits", "entries", "records", "logs", "data", "items", "value",
	"resourceLogs", "resourceSpans", "result", "values", "tables", "rows",
}

// headingKeys are those of the members that explain the list after them, and so go with each of its elements.
var headingKeys = []string{"stream", "columns"}

// maxStreamed bounds the closing brackets of the wrappers around an element, and so their depth.
const maxStreamed = 8

// frameJSON reads JSON Lines, arrays and indented objects, in any mixture and
// with text between them. After a fault it goes on at the next line.
func (r *Reader) frameJSON() {
	for r.objectLines(); len(r.window.rest) > 0 || r.window.more(); r.objectLines() {
		line, whole := r.window.restOfLine(maxWhole)
		text := jsonscan.Trim(line)
		switch {
		case whole && r.rejoin(line):
			r.window.endLine(len(line))
		case whole && (len(text) == 0 || text[0] == '{' && text[len(text)-1] == '}'):
			if len(text) > 0 {
				r.found(jsonLines)
			}
			r.emit(Content, r.window.line, text)
			r.window.endLine(len(line))
		case len(text) > 0 && text[0] == '{':
			r.window.peek()
			r.object()
		case len(text) > 0 && text[0] == '[' && r.opensArray():
			r.found("JSON array")
			r.endValue(r.array(nil, nil))
		default:
			r.textLine()
		}
	}
	r.flushParts()
	r.found("text")
}

// objectLines does for a run of ordinary lines what frameJSON would do for each. It leaves the line that fills a chunk
// to frameJSON. While whole chunks are of such lines, it reads them in place, and not through the window.
func (r *Reader) objectLines() {
	if r.format != jsonLines || r.last.Line == r.window.line {
		return
	}
	for !r.stopped && len(r.chunk.Data) == 0 && len(r.window.rest) < chunkSize {
		size := len(r.window.rest) + readSize
		text := r.window.moveInto(slices.Grow(r.chunk.Data, size)[:size])
		r.chunk.Data = text[:r.addObjectLines(text)]
		r.window.putBack(text[len(r.chunk.Data):])
		if len(r.chunk.Data) < chunkSize/2 {
			return
		}
		r.handOver()
	}
	if !r.stopped {
		size := r.addObjectLines(r.window.rest[:min(len(r.window.rest), max(chunkSize-len(r.chunk.Data), 0))])
		r.chunk.Data, r.window.rest = append(r.chunk.Data, r.window.rest[:size]...), r.window.rest[size:]
	}
}

// addObjectLines adds an entry for each ordinary line at the start of a text, and returns their size. The caller appends
// them to the chunk's data.
func (r *Reader) addObjectLines(text []byte) (at int) {
	c := r.chunk
	for len(c.Entries) < chunkEntries-1 {
		line := text[at:]
		size := bytes.IndexByte(line, '\n')
		end := size
		if size > 0 && line[size-1] == '\r' {
			end--
		}
		if end < len(dockerStart) || line[0] != '{' || line[end-1] != '}' || startsAsDocker(line) {
			break
		}
		c.Entries = append(c.Entries, Entry{})
		e := &c.Entries[len(c.Entries)-1]
		e.Line, e.Start, e.End = r.window.line, len(c.Data)+at, len(c.Data)+at+end
		r.window.line, at = r.window.line+1, at+size+1
	}
	return at
}

// opensArray tells a list of records from a banner such as "[INFO] listening".
func (r *Reader) opensArray() bool {
	r.window.peek()
	if len(r.window.rest) < readSize/8 {
		r.window.more()
	}
	next := jsonscan.Space(r.window.rest, 1)
	first := r.window.rest[next:]
	return len(first) == 0 || first[0] == '{' || first[0] == ']' || bytes.HasPrefix(first, []byte(`"{`))
}

// textLine emits a line that does not begin a JSON value.
func (r *Reader) textLine() {
	line, whole := r.window.restOfLine(MaxEntry)
	switch {
	case whole:
		r.emit(Content, r.window.line, bytes.TrimSpace(line))
		r.window.endLine(len(line))
	case bytes.Contains(line, []byte(`{"`)):
		r.add(Entry{Kind: Broken, Line: r.window.line, Cause: tooLarge}, nil)
		r.copyLine(Remainder)
	default:
		r.copyLine(Content)
	}
}

// object emits an object that is not one whole line.
func (r *Reader) object() {
	end, fault := r.window.value(maxWhole)
	if fault == jsonscan.None {
		r.found("indented JSON")
		r.emit(Content, r.window.line, r.window.rest[:end])
		r.window.skip(end)
		r.endValue(true)
		return
	}
	if !opensList(r.window.rest[:end]) {
		if fault == jsonscan.Short && end == maxWhole {
			end, fault = r.window.value(MaxEntry)
			if fault == jsonscan.None {
				r.emit(Content, r.window.line, r.window.rest[:end])
				r.window.skip(end)
				r.endValue(true)
				return
			}
		}
		// The parser cannot tell from a lone brace that its object runs to the end of the file.
		line, _ := r.window.restOfLine(maxWhole)
		if fault == jsonscan.Short && end < maxWhole && len(jsonscan.Trim(line)) == 1 {
			r.endValue(r.fail("the JSON is cut off"))
		} else {
			r.textLine()
		}
		return
	}
	r.found("JSON")
	line := r.window.line
	emptied, ok := r.wrapper(nil, nil)
	if ok {
		r.emit(Content, line, emptied)
	}
	r.endValue(ok)
}

// opensList reports whether an unfinished object breaks off inside a wrapper's list.
func opensList(text []byte) bool {
	after := 0
	members := jsonscan.Members(text)
	if len(members) > 0 {
		after = int(members[len(members)-1].End)
	}
	key := bytes.TrimLeft(text[after:], "{, \t\r\n")
	end, fault := jsonscan.Value(key, 0)
	return fault == jsonscan.None && slices.Contains(ListKeys, string(jsonscan.Text(key[:end])))
}

// wrapper streams an object's lists, each element in a wrapper of its own, and
// returns the object without them.
func (r *Reader) wrapper(prefix, suffix []byte) (emptied []byte, ok bool) {
	emptied = []byte("{")
	heading := append(slices.Clone(prefix), '{')
	for r.window.skip(1); r.window.peek() != '}'; {
		if r.window.peek() == ',' {
			r.window.skip(1)
			emptied = append(emptied, ',')
		}
		r.window.peek()
		key, ok := r.take()
		key = slices.Clone(key)
		if !ok || !r.expect(':') {
			return nil, false
		}
		opening, closing := fmt.Appendf(slices.Clone(heading), "%s:", key), append([]byte("}"), suffix...)
		value, isList := []byte("[]"), slices.Contains(ListKeys, string(jsonscan.Text(key)))
		next := r.window.peek()
		switch {
		case isList && next == '[':
			ok = r.array(append(opening, '['), append([]byte("]"), closing...))
		case isList && next == '{' && prefix == nil:
			value, ok = r.wrapper(opening, closing)
		default:
			value, ok = r.take()
		}
		if !ok {
			return nil, false
		}
		emptied = fmt.Appendf(emptied, "%s:%s", key, value)
		if slices.Contains(headingKeys, string(jsonscan.Text(key))) && len(heading)+len(value) < maxWhole/16 {
			heading = fmt.Appendf(heading, "%s:%s,", key, value)
		}
		if len(emptied) > MaxEntry {
			return nil, r.fail(tooLarge)
		}
	}
	r.window.skip(1)
	return append(emptied, '}'), true
}

// array emits each element between a prefix and a suffix.
func (r *Reader) array(prefix, suffix []byte) bool {
	var text []byte
	for r.window.skip(1); r.window.peek() != ']'; {
		line := r.window.line
		element, ok := r.element(prefix, suffix)
		if !ok {
			return false
		}
		text = append(append(append(text[:0], prefix...), element...), suffix...)
		r.emit(Content, line, text)
		if r.window.peek() == ',' {
			r.window.skip(1)
		}
	}
	r.window.skip(1)
	return true
}

// element returns the next element of a list. One that holds a large list of its own is streamed, and returned without it.
func (r *Reader) element(prefix, suffix []byte) ([]byte, bool) {
	end, fault := r.window.value(maxWhole)
	if fault == jsonscan.None {
		value := r.window.rest[:end]
		r.window.skip(end)
		return value, true
	}
	if fault == jsonscan.Short && r.window.peek() == '{' && len(suffix) < maxStreamed && opensList(r.window.rest[:end]) {
		return r.wrapper(prefix, suffix)
	}
	return r.take()
}

// take returns the next value, which is valid until the window moves.
func (r *Reader) take() ([]byte, bool) {
	end, fault := r.window.value(MaxEntry)
	if fault == jsonscan.Short && end == MaxEntry {
		return nil, r.fail(tooLarge)
	} else if fault != jsonscan.None {
		return nil, r.fail(fault.Explain(r.window.rest, end))
	}
	value := r.window.rest[:end]
	r.window.skip(end)
	return value, true
}

func (r *Reader) expect(c byte) bool {
	if r.window.peek() != c {
		return r.fail(fmt.Sprintf("the JSON is malformed: %q is missing", c))
	}
	r.window.skip(1)
	return true
}

func (r *Reader) fail(cause string) bool {
	r.add(Entry{Kind: Broken, Line: r.window.line, Cause: cause}, nil)
	return false
}

// endValue moves past the comma and line end after a value or, after a fault,
// past the rest of the line.
func (r *Reader) endValue(ok bool) {
	if !ok {
		r.copyLine(Remainder)
		return
	}
	if len(r.window.rest) < 8 {
		r.window.more()
	}
	r.window.rest = bytes.TrimLeft(r.window.rest, ", \t\r")
	if len(r.window.rest) > 0 && r.window.rest[0] == '\n' {
		r.window.endLine(0)
	}
}
