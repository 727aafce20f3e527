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

type connectionKey struct{}

// serveRecording runs a server, and tells each connection which of its requests reach the handler.
func serveRecording(server *http.Server, listener *net.TCPListener, r *recorder) error {
	next := server.Handler
	server.Handler = http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		request.Context().Value(connectionKey{}).(*connection).isRecorded.Store(true)
		next.ServeHTTP(w, request)
	})
	server.ConnContext = func(ctx context.Context, c net.Conn) context.Context {
		return context.WithValue(ctx, connectionKey{}, c)
	}
	server.ConnState = func(c net.Conn, state http.ConnState) {
		own, isOwn := c.(*connection)
		if isOwn && state == http.StateIdle {
			own.isRecorded.Store(false)
		}
	}
	server.DisableGeneralOptionsHandler = true
	return server.Serve(recordingListener{TCPListener: listener, recorder: r})
}
