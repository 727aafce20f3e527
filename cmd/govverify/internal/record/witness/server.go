package witness

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/govverify/govverify/internal/ownlog"
)

// DefaultAddress is a free port on loopback.
const DefaultAddress = "127.0.0.1:0"

const (
	// grace is how long a server that stops waits for the requests under way.
	grace = time.Second
	// headerTimeout and idleTimeout end connections that send nothing.
	headerTimeout = time.Minute
	idleTimeout   = 10 * time.Minute
)

// A Server is a witness that serves HTTP.
type Server struct {
	url      string
	server   *http.Server
	recorder *recorder
	backend  backend
	// done is closed when the server has stopped, and failure then says why.
	done    chan struct{}
	failure error
}

// ListenFake starts a fake: POST /tools/NAME, and MCP at /mcp. An empty address is DefaultAddress.
func ListenFake(address string, options Options) (*Server, error) {
	f := newFake(options)
	options.ClearArguments = true
	return listen(address, options, f.opening(), func(*recorder) backend { return f })
}

// ListenRelay starts a relay in front of an HTTP tool or MCP server. An empty address is DefaultAddress.
func ListenRelay(address, upstream string, options Options) (*Server, error) {
	target, err := url.Parse(upstream)
	switch {
	case err != nil || target.Host == "" || target.Scheme != "http" && target.Scheme != "https":
		return nil, errors.New("--upstream is not a URL such as http://127.0.0.1:8080")
	case target.User != nil:
		return nil, errors.New("--upstream holds credentials; let the client send them, and the relay passes them on")
	}
	// The path and the query may hold a key.
	opening := ownlog.Record{Mode: "relay", Upstream: target.Scheme + "://" + target.Host}
	return listen(address, options, opening, func(r *recorder) backend { return newProxy(target, r) })
}

func listen(
	address string, options Options, opening ownlog.Record, newBackend func(*recorder) backend,
) (*Server, error) {
	host, port, err := net.SplitHostPort(cmp.Or(address, DefaultAddress))
	if err != nil {
		return nil, errors.New("--listen is not an address such as 127.0.0.1:8080")
	}
	// Every interface has to be asked for by name.
	host = cmp.Or(host, "127.0.0.1")
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, err
	}
	l, err := openLog(options, opening)
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	r := &recorder{log: l}
	s := &Server{url: "http://" + listener.Addr().String(), recorder: r, backend: newBackend(r), done: make(chan struct{})}
	s.server = &http.Server{
		Handler:                      http.HandlerFunc(s.handle),
		ConnContext:                  withConnection,
		ConnState:                    forgetRequest,
		DisableGeneralOptionsHandler: true,
		ReadHeaderTimeout:            headerTimeout,
		IdleTimeout:                  idleTimeout,
		Protocols:                    new(http.Protocols),
	}
	s.server.Protocols.SetHTTP1(true)
	s.server.Protocols.SetUnencryptedHTTP2(true)
	go func() {
		s.failure = s.server.Serve(recordingListener{TCPListener: listener.(*net.TCPListener), recorder: r})
		close(s.done)
	}()
	return s, nil
}

// URL returns where the witness listens, with no path and no slash at the end.
func (s *Server) URL() string {
	return s.url
}

// Done is closed when the witness takes no more connections.
func (s *Server) Done() <-chan struct{} {
	return s.done
}

// Close stops the witness, and writes the closing record. It may be called again.
func (s *Server) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	if s.server.Shutdown(ctx) != nil {
		// What is left is streams, which never end by themselves.
		_ = s.server.Close()
	}
	<-s.done
	if !errors.Is(s.failure, http.ErrServerClosed) {
		return errors.Join(s.failure, s.recorder.close())
	}
	return s.recorder.close()
}
