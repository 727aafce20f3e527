package witness

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/govverify/govverify/internal/ownlog"
)

const (
	// statelessRevision has no handshake: each request names it in its _meta.
	statelessRevision = "2026-07-28"
	revisionPath      = `_meta.io\.modelcontextprotocol/protocolVersion`
	revisionHeader    = "Mcp-Protocol-Version"
	defaultAnswer     = `{"ok":true}`
	capabilities      = `{"tools":{}}`
)

// revisions lists those of MCP that a fake speaks, the newest first.
func revisions() []string {
	return []string{statelessRevision, "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"}
}

// A fake answers for any tool, listed or not, and keeps no state between requests.
type fake struct {
	info    serverInfo
	tools   []Tool
	answers map[string]json.RawMessage
}

func newFake(options Options) *fake {
	f := &fake{
		info:    serverInfo{Name: "govverify-witness", Version: cmp.Or(options.Version, "devel")},
		tools:   slices.Clone(options.Tools),
		answers: map[string]json.RawMessage{},
	}
	if f.tools == nil {
		f.tools = benchmarkTools()
	}
	for i := range f.tools {
		tool := &f.tools[i]
		f.answers[tool.Name] = tool.Answer
		tool.Answer = nil
		if tool.InputSchema == nil {
			tool.InputSchema = json.RawMessage(`{"type":"object"}`)
		}
	}
	return f
}

func (f *fake) opening() ownlog.Record {
	opening := ownlog.Record{Mode: "fake"}
	for _, tool := range f.tools {
		opening.Tools = append(opening.Tools, tool.Name)
	}
	return opening
}

func (f *fake) answer(tool string) []byte {
	if f.answers[tool] == nil {
		return []byte(defaultAnswer)
	}
	return f.answers[tool]
}

// reply answers a packet whose calls are on record. The header is nil outside HTTP.
func (f *fake) reply(p packet, header http.Header) reply {
	switch {
	case p.isMalformed:
		return refuse(p, http.StatusBadRequest, codeParse, "the message is not JSON")
	case len(p.messages) == 0:
		return refuse(p, http.StatusBadRequest, codeInvalidRequest, "the message is not JSON-RPC")
	}
	return replyTo(p, func(m message) response { return f.respond(m, header) })
}

func (f *fake) respond(m message, header http.Header) response {
	named := m.params.Get(revisionPath).Str
	revision := cmp.Or(named, header.Get(revisionHeader))
	isStateless := revision == statelessRevision || m.method == "server/discover"
	mismatch := mismatchedHeader(m, named, header)
	switch {
	case mismatch != "":
		return fail(m, http.StatusBadRequest, codeHeaderMismatch, "the header "+mismatch+" does not match the body")
	case revision != "" && m.method != "initialize" && !slices.Contains(revisions(), revision):
		r := fail(m, http.StatusBadRequest, codeUnsupportedVersion, "unsupported protocol version")
		r.Error.Data = &versionMismatch{Supported: revisions(), Requested: revision}
		return r
	case m.method == methodCall && m.params.Get("name").Str == "":
		return fail(m, http.StatusOK, codeInvalidParams, "the call names no tool")
	}
	r := respond(m)
	r.Result = f.result(m)
	switch {
	case r.Result == nil && isStateless:
		return fail(m, http.StatusNotFound, codeUnknownMethod, "method not found")
	case r.Result == nil:
		// In the earlier revisions, 404 says that the session has ended.
		return fail(m, http.StatusOK, codeUnknownMethod, "method not found")
	case isStateless:
		f.complete(r.Result)
	}
	return r
}

// result returns nil for a method that a fake does not have.
func (f *fake) result(m message) *result {
	switch m.method {
	case "initialize":
		handshakes := revisions()[1:]
		asked := slices.Index(handshakes, m.params.Get("protocolVersion").Str)
		return &result{ProtocolVersion: handshakes[max(asked, 0)], Capabilities: []byte(capabilities), ServerInfo: &f.info}
	case "server/discover":
		return &result{SupportedVersions: revisions(), Capabilities: []byte(capabilities)}
	case "ping":
		return &result{}
	case methodList:
		return &result{Tools: f.tools}
	case methodCall:
		answer := gjson.ParseBytes(f.answer(m.params.Get("name").Str))
		return &result{Content: []content{{Type: "text", Text: answer.String()}}}
	}
	return nil
}

// complete adds what the stateless revision requires of a result.
func (f *fake) complete(r *result) {
	r.Type = "complete"
	r.Meta = &resultMeta{ServerInfo: f.info}
	if r.Tools != nil || r.SupportedVersions != nil {
		r.TTL = new(0)
		r.CacheScope = "private"
	}
}

// mismatchedHeader names a header that the stateless revision requires to mirror the body, and that does not.
// A request without the revision's header is taken for one of 2025-03-26, which had no such headers.
func mismatchedHeader(m message, revision string, header http.Header) string {
	stated := header.Get(revisionHeader)
	switch {
	case stated == "" || revision == "" && (stated != statelessRevision || m.method == "initialize"):
		return ""
	case stated != revision:
		return "MCP-Protocol-Version"
	case stated != statelessRevision:
		return ""
	case header.Get("Mcp-Method") != m.method:
		return "Mcp-Method"
	case m.method == methodCall && decodeHeader(header.Get("Mcp-Name")) != m.params.Get("name").Str:
		return "Mcp-Name"
	}
	return ""
}

// decodeHeader undoes the encoding that MCP gives a value which is not plain ASCII.
func decodeHeader(value string) string {
	encoded, hasPrefix := strings.CutPrefix(value, "=?base64?")
	encoded, hasSuffix := strings.CutSuffix(encoded, "?=")
	decoded, err := base64.StdEncoding.DecodeString(encoded)
	if !hasPrefix || !hasSuffix || err != nil {
		return value
	}
	return string(decoded)
}
