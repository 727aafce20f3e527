package witness

import (
	"bytes"
	"context"
	"errors"
	"io"
	stdlog "log"
	"net/http"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
)

// maxIdleConnections is how many connections to the upstream are kept for the next calls.
const maxIdleConnections = 64

// A proxy forwards requests to the upstream. Only the Host and the hop-by-hop headers change.
type proxy struct {
	target    *url.URL
	recorder  *recorder
	transport *http.Transport
	buffers   bufferPool
}

func newProxy(target *url.URL, r *recorder) *proxy {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.DisableCompression = true
	transport.MaxIdleConnsPerHost = maxIdleConnections
	return &proxy{target: target, recorder: r, transport: transport}
}

func (p *proxy) serve(w http.ResponseWriter, q request, requests []awaited) {
	// These keep net/http from adding what the upstream did not send.
	w.Header()["Date"] = nil
	w.Header()["Content-Type"] = nil
	q.http.Body = io.NopCloser(bytes.NewReader(q.body))
	forwarder := httputil.ReverseProxy{
		Rewrite:    p.rewrite,
		Transport:  p.transport,
		BufferPool: &p.buffers,
		ErrorLog:   stdlog.New(io.Discard, "", 0),
		ModifyResponse: func(response *http.Response) error {
			p.watch(response, q, requests)
			return nil
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			if !errors.Is(err, context.Canceled) {
				p.recorder.options.warn("the upstream did not answer: %v", err)
			}
			turnAway(w, q, http.StatusBadGateway, "the witness's upstream did not answer")
		},
	}
	forwarder.ServeHTTP(w, q.http)
}

func (p *proxy) rewrite(r *httputil.ProxyRequest) {
	out := r.Out.URL
	out.Scheme = p.target.Scheme
	out.Host = p.target.Host
	r.Out.Host = ""
	base := strings.TrimSuffix(p.target.Path, "/")
	switch {
	case base == "", strings.HasPrefix(out.Path+"/", base+"/"), strings.HasPrefix(out.Path, "/.well-known/"):
	case out.Path == "/":
		out.Path = p.target.Path
		out.RawPath = p.target.RawPath
	default:
		out.RawPath = strings.TrimSuffix(p.target.EscapedPath(), "/") + out.EscapedPath()
		out.Path = base + out.Path
	}
	// ReverseProxy has taken out these headers, and the parts of a query that it cannot parse.
	out.RawQuery = r.In.URL.RawQuery
	if p.target.RawQuery != "" {
		out.RawQuery = strings.TrimSuffix(p.target.RawQuery+"&"+out.RawQuery, "&")
	}
	for _, name := range []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"} {
		values, ok := r.In.Header[name]
		if ok {
			r.Out.Header[name] = values
		}
	}
	// After a change of protocol, the calls would pass unseen.
	r.Out.Header.Del("Upgrade")
	r.Out.Header.Del("Connection")
}

// watch has the recorder learn from a response as it passes.
func (p *proxy) watch(response *http.Response, q request, requests []awaited) {
	if refusedTerms, ok := invitesRepeat(response, q); ok {
		for _, request := range requests {
			if !request.isList {
				expected := expectation{requestID: request.call.requestID, refusedTerms: refusedTerms}
				p.recorder.expected.put(request.call.again(request.call.state), expected)
			}
		}
		return
	}
	if !q.isMCP || len(requests) == 0 {
		return
	}
	response.Body = watchBody(response, p.recorder.options.maxBody(), func(text []byte) {
		for _, m := range parsePacket(text).messages {
			i := slices.IndexFunc(requests, func(request awaited) bool { return request.key == m.key() })
			if m.isResponse && i >= 0 {
				p.recorder.observe(requests[i], m.result)
				requests = slices.Delete(requests, i, i+1)
			}
		}
	})
}

// invitesRepeat reports whether a response says that the tool has not run, and that the client may send the call
// again. A tool may answer 400 or 404 after it has run too, so the repeat must then come on other terms.
func invitesRepeat(response *http.Response, q request) (refusedTerms string, ok bool) {
	switch response.StatusCode {
	case http.StatusTemporaryRedirect, http.StatusPermanentRedirect, http.StatusUnauthorized:
		return "", true
	case http.StatusForbidden:
		challenges := strings.Join(response.Header.Values("WWW-Authenticate"), ",")
		return "", strings.Contains(challenges, "insufficient_scope")
	case http.StatusNotFound:
		return termsOf(q.http.Header), q.isMCP && q.http.Header.Get("Mcp-Session-Id") != ""
	case http.StatusBadRequest:
		return termsOf(q.http.Header), q.isMCP
	}
	return "", false
}

// A bufferPool spares each response a buffer of its own.
type bufferPool struct {
	pool sync.Pool
}

const copySize = 32 << 10

func (b *bufferPool) Get() []byte {
	buffer, ok := b.pool.Get().(*[copySize]byte)
	if ok {
		return buffer[:]
	}
	return make([]byte, copySize)
}

func (b *bufferPool) Put(buffer []byte) {
	b.pool.Put((*[copySize]byte)(buffer))
}
