package witness

import (
	"bytes"
	"context"
	"net"
	"net/http"
	"sync/atomic"
)

// A connection records the requests that net/http refuses by itself, which no handler sees.
// It knows one by an answer that is written although no handler has run.
type connection struct {
	*net.TCPConn
	recorder *recorder
	// isRecorded says that the request under way has been dealt with.
	isRecorded atomic.Bool
}

func (c *connection) Write(data []byte) (int, error) {
	// HTTP/2 writes frames of its own between requests.
	if bytes.HasPrefix(data, []byte("HTTP/1.")) && !c.isRecorded.Swap(true) {
		// The request is refused in any case, and the log counts what it could not write.
		_, _ = c.recorder.record(call{defect: "it is not valid HTTP"}, "")
	}
	return c.TCPConn.Write(data)
}

// A recordingListener accepts connections.
type recordingListener struct {
	*net.TCPListener
	recorder *recorder
}

func (l recordingListener) Accept() (net.Conn, error) {
	accepted, err := l.AcceptTCP()
	if err != nil {
		return nil, err
	}
	return &connection{TCPConn: accepted, recorder: l.recorder}, nil
}

// connectionKey finds a request's connection in its context.
type connectionKey struct{}

func withConnection(ctx context.Context, c net.Conn) context.Context {
	return context.WithValue(ctx, connectionKey{}, c)
}

// forgetRequest tells a connection that has gone idle that its next request is not on record.
func forgetRequest(c net.Conn, state http.ConnState) {
	if own, isOwn := c.(*connection); isOwn && state == http.StateIdle {
		own.isRecorded.Store(false)
	}
}
