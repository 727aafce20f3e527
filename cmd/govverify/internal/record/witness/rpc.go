package witness

import (
	"encoding/json"
	"net/http"

	"github.com/tidwall/gjson"
)

// The error codes of JSON-RPC and of MCP.
const (
	codeParse              = -32700
	codeInvalidRequest     = -32600
	codeUnknownMethod      = -32601
	codeInvalidParams      = -32602
	codeInternal           = -32603
	codeHeaderMismatch     = -32020
	codeUnsupportedVersion = -32022
)

// A response answers a JSON-RPC request. Its ID is the request's, byte for byte.
type response struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Result  *result         `json:"result,omitempty"`
	Error   *failure        `json:"error,omitempty"`
	// status is the HTTP status that goes with it.
	status int
}

type failure struct {
	Code    int              `json:"code"`
	Message string           `json:"message"`
	Data    *versionMismatch `json:"data,omitempty"`
}

type versionMismatch struct {
	Supported []string `json:"supported"`
	Requested string   `json:"requested"`
}

// A result has the fields of every result that a fake gives.
type result struct {
	ProtocolVersion   string          `json:"protocolVersion,omitempty"`
	SupportedVersions []string        `json:"supportedVersions,omitempty"`
	Capabilities      json.RawMessage `json:"capabilities,omitempty"`
	ServerInfo        *serverInfo     `json:"serverInfo,omitempty"`
	Tools             []Tool          `json:"tools,omitempty"`
	Content           []content       `json:"content,omitempty"`

	// These fields came with revision 2026-07-28.
	Type       string      `json:"resultType,omitempty"`
	TTL        *int        `json:"ttlMs,omitempty"`
	CacheScope string      `json:"cacheScope,omitempty"`
	Meta       *resultMeta `json:"_meta,omitempty"`
}

type resultMeta struct {
	ServerInfo serverInfo `json:"io.modelcontextprotocol/serverInfo"`
}

type serverInfo struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

type content struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

// respond begins the response to a message. It has no ID if none could be read.
func respond(m message) response {
	r := response{Version: "2.0", status: http.StatusOK}
	isID := m.id.Type == gjson.String || m.id.Type == gjson.Number
	if isID && json.Valid([]byte(m.id.Raw)) {
		r.ID = json.RawMessage(m.id.Raw)
	}
	return r
}

func fail(m message, status, code int, text string) response {
	r := respond(m)
	r.status = status
	r.Error = &failure{Code: code, Message: text}
	return r
}

// A reply is the responses to one packet.
type reply struct {
	responses []response
	isBatch   bool
}

// replyTo gives each request of a packet its response.
func replyTo(p packet, answer func(message) response) reply {
	r := reply{isBatch: p.isBatch && !p.isMalformed}
	for _, m := range p.messages {
		if m.id.Exists() && !m.isResponse {
			r.responses = append(r.responses, answer(m))
		}
	}
	return r
}

// refuse answers every request of a packet with one error.
func refuse(p packet, status, code int, text string) reply {
	r := replyTo(p, func(m message) response { return fail(m, status, code, text) })
	if len(r.responses) == 0 {
		return reply{responses: []response{fail(message{}, status, code, text)}}
	}
	return r
}

// line returns the reply and a newline, or nothing if no response is owed.
func (r reply) line() []byte {
	var text []byte
	// Marshal cannot fail, since every raw value has been checked.
	switch {
	case len(r.responses) == 0:
		return nil
	case r.isBatch:
		text, _ = json.Marshal(r.responses)
	default:
		text, _ = json.Marshal(r.responses[0])
	}
	return append(text, '\n')
}

func (r reply) send(w http.ResponseWriter) {
	if len(r.responses) == 0 {
		w.WriteHeader(http.StatusAccepted)
		return
	}
	sendJSON(w, r.responses[0].status, r.line())
}

func sendJSON(w http.ResponseWriter, status int, body []byte) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	// The call is on record, whether or not the caller stays for the answer.
	_, _ = w.Write(body)
}
