package witness

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"sync"

	"github.com/govverify/govverify/cmd/govverify/internal/record/child"
	"github.com/govverify/govverify/internal/ownlog"
)

// RelayCommand runs a stdio MCP server behind a relay until it ends, and returns its exit code.
func RelayCommand(ctx context.Context, command []string, streams Streams, options Options) (int, error) {
	// The command's arguments may hold a key.
	l, err := openLog(options, ownlog.Record{Mode: "relay", Upstream: filepath.Base(command[0])})
	if err != nil {
		return 0, err
	}
	p := &pipe{recorder: &recorder{log: l}, client: streams.Out}
	p.responses = lineWatcher{limit: options.maxBody(), see: p.observe}
	// A client kills a server that is slow to stop, so the span ends at the first sign.
	// If that fails, closing the log tries again and says so.
	pause := func() { _ = l.pause() }
	code, err := child.Program{
		Command: command,
		Feed: func(server io.Writer) {
			p.forward(server, streams.In)
			pause()
		},
		Stdout:   p,
		Stderr:   streams.Err,
		Stopping: pause,
	}.Run(ctx)
	if err := l.close(); err != nil {
		options.warn("%v", err)
	}
	return code, err
}

// A pipe stands between a client and a server that exchange lines.
type pipe struct {
	recorder  *recorder
	pending   memo[string, awaited]
	responses lineWatcher

	mutex  sync.Mutex
	client io.Writer
	// isMidLine says that the server has begun a line, so that refusals wait for its end.
	isMidLine bool
	refusals  []byte
}

// forward passes the client's lines on to the server, each after its calls are on record.
func (p *pipe) forward(server io.Writer, client io.Reader) {
	lines := newLineReader(client, p.recorder.options.maxBody())
	for {
		line, isWhole, _ := lines.next()
		if len(line) == 0 {
			return
		}
		to := server
		packet := parsePacket(line)
		requests, err := p.recorder.recordLine(packet, isWhole, call{})
		if err != nil {
			p.refuse(packet)
			to = io.Discard
		}
		for _, request := range requests {
			p.pending.put(request.key, request)
		}
		if _, err := to.Write(line); err != nil {
			return
		}
		if !isWhole && lines.copyRest(to) != nil {
			return
		}
	}
}

func (p *pipe) refuse(packet packet) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.refusals = append(p.refusals, refuse(packet, http.StatusServiceUnavailable, codeInternal, unrecorded).line()...)
	if !p.isMidLine {
		// The next of the server's lines finds out if the client has gone.
		_, _ = p.client.Write(p.refusals)
		p.refusals = nil
	}
}

// Write passes the server's bytes on to the client as they come.
func (p *pipe) Write(piece []byte) (int, error) {
	p.responses.write(piece)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	text := piece
	end := bytes.LastIndexByte(piece, '\n') + 1
	if len(p.refusals) > 0 && end > 0 {
		text = slices.Concat(piece[:end], p.refusals, piece[end:])
		p.refusals = nil
	}
	p.isMidLine = end < len(piece)
	if _, err := p.client.Write(text); err != nil {
		return 0, err
	}
	return len(piece), nil
}

func (p *pipe) observe(line []byte) {
	if p.pending.isEmpty() {
		return
	}
	for _, m := range parsePacket(line).messages {
		if !m.isResponse {
			continue
		}
		request, ok := p.pending.take(m.key())
		if ok {
			p.recorder.observe(request, m.result)
		}
	}
}
