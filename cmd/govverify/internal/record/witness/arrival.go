package witness

import (
	"crypto/rand"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/govverify/govverify/cmd/govverify/internal/record/chain"
	"github.com/govverify/govverify/internal/ownlog"
)

const (
	// maxClearArguments keeps a line short enough for an audit. Longer arguments are hashed.
	maxClearArguments = 256 << 10
	// maxName bounds a request ID, a tool's name and a path in the log.
	maxName = 4096
)

// A call is a request that reached the witness, by any transport.
type call struct {
	tool string
	// route is the method and the path of an HTTP request that names no tool.
	route     string
	arguments []byte
	// meta is the _meta of an MCP request, and header is nil outside HTTP.
	meta   gjson.Result
	header http.Header
	// defect says why the call is malformed, and refusal why the witness turns it away.
	defect, refusal string
}

// arrival returns the call's record, but for its time and its place in the chain.
func (c call) arrival(inClear bool) ownlog.Record {
	arrival := ownlog.Record{
		Kind:    ownlog.Arrival,
		Session: clip(textOf(c.meta.Get("sessionId"))),
		Tool:    clip(c.tool),
		Route:   clip(c.route),
		Defect:  c.defect,
		Refusal: c.refusal,
	}
	arrival.RequestID, arrival.IDFrom = c.requestID()
	arrival.RequestID = clip(arrival.RequestID)
	if c.defect != "" || c.arguments == nil {
		return arrival
	}
	arguments, err := chain.Canonical(c.arguments)
	switch {
	case err != nil:
		arrival.Defect = "its arguments are not JSON"
	case inClear && len(arguments) <= maxClearArguments && (arguments[0] == '{' || arguments[0] == '['):
		arrival.Arguments = arguments
	default:
		// It cannot fail on what has a canonical form.
		arrival.ArgumentsHash, arrival.OtherHashes, _ = chain.HashArguments(c.arguments)
	}
	return arrival
}

// requestID returns the ID that tells this call best from others, and where it stood.
func (c call) requestID() (id, from string) {
	// The first two are Claude Code's and Codex's.
	for _, key := range []string{"claudecode/toolUseId", "callId", "request_id", "requestId", "tool_call_id"} {
		id = textOf(c.meta.Get(key))
		if id != "" {
			return id, "_meta"
		}
	}
	id = c.header.Get("X-Request-ID")
	if id != "" {
		return id, "X-Request-ID"
	}
	for _, traceparent := range []string{textOf(c.meta.Get("traceparent")), c.header.Get("Traceparent")} {
		id = traceID(traceparent)
		if id != "" {
			return id, "traceparent"
		}
	}
	return "witness-" + strings.ToLower(rand.Text()), ownlog.MadeUp
}

// traceID returns the second field of a W3C traceparent, or "" if that is no valid trace ID.
func traceID(traceparent string) string {
	fields := strings.SplitN(traceparent, "-", 5)
	if len(fields) < 4 || len(fields[1]) != 32 {
		return ""
	}
	id := strings.ToLower(fields[1])
	if strings.Trim(id, "0123456789abcdef") != "" || strings.Trim(id, "0") == "" {
		return ""
	}
	return id
}

// textOf returns a string, or a number digit for digit, and "" for any other value.
func textOf(value gjson.Result) string {
	switch {
	case value.Type == gjson.Number:
		return value.Raw
	case !strings.HasSuffix(value.Raw, `"`):
		// Half an ID could be the whole of another.
		return ""
	}
	return strings.TrimSpace(value.Str)
}

// clip bounds a name, and copies it, so that a record does not keep its whole message in memory.
func clip(name string) string {
	return strings.Clone(name[:min(len(name), maxName)])
}
