package witness

import (
	"bytes"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strings"
)

// A request is an HTTP request, read as far as the limit allows.
type request struct {
	http *http.Request
	body []byte
	// tool is the NAME of a path that ends in /tools/NAME.
	tool   string
	isMCP  bool
	packet packet
	// status and refusal say why the witness turns it away; they are 0 and "" if it does not.
	status  int
	refusal string
}

func readRequest(r *http.Request, options Options) request {
	var body bytes.Buffer
	_, err := body.ReadFrom(io.LimitReader(r.Body, int64(options.maxBody())+1))
	q := request{http: r, body: body.Bytes()}
	switch {
	case !isLocalOrigin(r.Header.Get("Origin")):
		q.status, q.refusal = http.StatusForbidden, "the Origin is not on this machine"
	case body.Len() > options.maxBody():
		q.status, q.refusal = http.StatusRequestEntityTooLarge, options.tooLarge()
	case err != nil:
		q.status, q.refusal = http.StatusBadRequest, "the body was cut off"
	case strings.EqualFold(r.Header.Get("Upgrade"), "websocket"):
		q.status, q.refusal = http.StatusNotImplemented, "a witness cannot see the calls in a WebSocket"
	}
	_, q.tool, _ = strings.Cut(strings.TrimSuffix(r.URL.Path, "/"), "/tools/")
	if strings.HasPrefix(r.URL.Path, "/tools/") && !hasMCPHeader(r) {
		return q
	}
	q.packet = parsePacket(q.body)
	q.isMCP = q.packet.isRPC() || isEndpoint(r)
	return q
}

// isEndpoint reports whether a request is for an MCP server, whatever its body.
func isEndpoint(r *http.Request) bool {
	name := path.Base(r.URL.Path)
	return name == "mcp" || name == "sse" || hasMCPHeader(r)
}

func hasMCPHeader(r *http.Request) bool {
	return r.Header.Get(revisionHeader) != "" || r.Header.Get("Mcp-Session-Id") != ""
}

// isLocalOrigin keeps a web page from calling tools through the browser of the person who runs the witness.
func isLocalOrigin(origin string) bool {
	if origin == "" {
		return true
	}
	parsed, err := url.Parse(origin)
	if err != nil {
		return false
	}
	address, err := netip.ParseAddr(parsed.Hostname())
	return parsed.Hostname() == "localhost" || err == nil && address.IsLoopback()
}

// plainCall returns the call that a request makes, where no JSON-RPC message gives one.
func (q request) plainCall() call {
	c := call{header: q.http.Header, refusal: q.refusal}
	switch {
	case q.isMCP:
		c.tool = decodeHeader(q.http.Header.Get("Mcp-Name"))
		c.defect = "it is not whole JSON"
	case q.tool == "":
		// Nothing says what part of such a request is the arguments.
		c.route = q.http.Method + " " + q.http.URL.Path
	case len(bytes.TrimSpace(q.body)) > 0:
		c.tool = q.tool
		c.arguments = q.body
	default:
		c.tool = q.tool
	}
	return c
}

// isCall reports whether a request that holds no tools/call must be taken for a call all the same.
func (q request) isCall(isRelay bool) bool {
	method := q.http.Method
	onlyAsks := method == http.MethodGet || method == http.MethodHead || method == http.MethodOptions
	switch {
	case q.isMCP:
		return method == http.MethodPost && q.packet.mayHideCall()
	case !onlyAsks:
		return true
	case strings.HasPrefix(q.http.URL.Path, "/.well-known/"):
		return false
	case q.http.Header.Get("X-Request-ID") != "":
		return true
	case method == http.MethodOptions:
		// A browser asks this before the call itself.
		return false
	}
	// Behind a relay, any path may be a tool's.
	return isRelay || q.tool != "" || !isProbe(q.http.URL)
}

// isProbe knows the addresses at which a client asks whether a server is up, or what it offers.
func isProbe(address *url.URL) bool {
	name := strings.Trim(address.Path, "/")
	if name == "" {
		return address.RawQuery == ""
	}
	probes := strings.Fields(`healthz healthcheck live livez ready readyz ping status version metrics
		tools openapi.json favicon.ico robots.txt`)
	return slices.Contains(probes, name) || slices.Contains(strings.Split(name, "/"), "health")
}
