package witness

import (
	"bytes"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	methodCall = "tools/call"
	methodList = "tools/list"
)

// A message is one JSON-RPC request, notification or response.
type message struct {
	id, params, result gjson.Result
	method             string
	isRPC              bool // It has the member "jsonrpc".
	isResponse         bool
}

// A packet is an HTTP body, or a line of a stream.
type packet struct {
	messages []message
	isBatch  bool
	// isMalformed says that the text is no JSON, and that the messages are what could be made out.
	isMalformed bool
}

// parsePacket finds every message that some server might act on.
func parsePacket(text []byte) packet {
	p := packet{isMalformed: !json.Valid(text)}
	start := bytes.IndexAny(text, "{[")
	if start < 0 {
		return p
	}
	// gjson reads what is cut off, and here values that follow one another.
	gjson.ForEachLine(string(text[start:]), func(value gjson.Result) bool {
		if !value.IsArray() {
			p.add(value)
			return true
		}
		p.isBatch = true
		value.ForEach(func(_, element gjson.Result) bool {
			p.add(element)
			return true
		})
		return true
	})
	if p.isMalformed && !p.hasCall() && bytes.Contains(text, []byte(`"`+methodCall+`"`)) {
		p.messages = append(p.messages, message{method: methodCall})
	}
	return p
}

// add reads a message. Servers differ on a key that is repeated or in another case, so any that says tools/call counts.
func (p *packet) add(value gjson.Result) {
	if !value.IsObject() {
		return
	}
	var m message
	value.ForEach(func(key, member gjson.Result) bool {
		switch strings.ToLower(key.Str) {
		case "jsonrpc":
			m.isRPC = true
		case "id":
			m.id = member
		case "method":
			if m.method != methodCall {
				m.method = member.Str
			}
		case "params":
			m.params = member
		case "result":
			m.result = member
			m.isResponse = true
		case "error":
			m.isResponse = true
		}
		return true
	})
	if m.isRPC || m.isResponse || m.method != "" {
		p.messages = append(p.messages, m)
	}
}

func (p packet) hasCall() bool {
	return slices.ContainsFunc(p.messages, func(m message) bool { return m.method == methodCall })
}

// isRPC tells MCP from the arguments of a plain HTTP tool, which may have a "method" too.
func (p packet) isRPC() bool {
	return p.hasCall() || len(p.messages) > 0 && p.messages[0].isRPC
}

// mayHideCall reports whether a malformed packet could be a call, though none was made out.
func (p packet) mayHideCall() bool {
	if !p.isMalformed || p.hasCall() {
		return false
	}
	return p.isBatch || len(p.messages) == 0 || p.messages[0].method == "" && !p.messages[0].isResponse
}

// call returns the call that one of the packet's tools/call messages makes.
func (p packet) call(m message, header http.Header) call {
	c := call{header: header, arguments: []byte("{}")}
	m.params.ForEach(func(key, member gjson.Result) bool {
		switch {
		case key.Str == "name":
			c.tool = member.Str
		case key.Str == "_meta":
			c.meta = member
		case key.Str == "arguments" && member.Type != gjson.Null:
			c.arguments = []byte(member.Raw)
		}
		return true
	})
	switch {
	case p.isMalformed:
		c.defect = "it is not whole JSON"
	case c.tool == "":
		c.defect = "it names no tool"
	}
	return c
}

// key is the same for a request and its response, however each spells the ID.
func (m message) key() string {
	return clip(textOf(m.id))
}
