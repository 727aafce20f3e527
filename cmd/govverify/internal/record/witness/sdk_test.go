package witness

import (
	"context"
	"io"
	"net/http"
	"os"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// The test binary stands in for the programs behind a relay.
func TestMain(m *testing.M) {
	switch os.Args[len(os.Args)-1] {
	case "be-a-server":
		if realServer().Run(context.Background(), &mcp.StdioTransport{}) != nil {
			os.Exit(1)
		}
	case "be-an-echo":
		_, _ = io.Copy(os.Stdout, os.Stdin)
		os.Exit(7)
	default:
		os.Exit(m.Run())
	}
}

// realServer has one tool, which asks the user a question before it answers.
func realServer() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "files", Version: "1"}, nil)
	tool := &mcp.Tool{Name: "read_file", InputSchema: map[string]any{"type": "object"}}
	server.AddTool(tool, func(_ context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		if call.Params.InputResponses == nil {
			question := &mcp.ElicitParams{Message: "Sure?", RequestedSchema: map[string]any{"type": "object"}}
			return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"sure": question}, RequestState: "s"}, nil
		}
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: defaultAnswer}}}, nil
	})
	return server
}

// overPipes connects a client to a witness that serves its streams. Wait returns when that has ended.
func overPipes(t *testing.T, serve func(Streams) error) (transport mcp.Transport, wait func()) {
	requests, toWitness := io.Pipe()
	responses, toClient := io.Pipe()
	ended := make(chan error, 1)
	go func() { ended <- serve(Streams{In: requests, Out: toClient, Err: io.Discard}) }()
	return &mcp.IOTransport{Reader: responses, Writer: toWitness}, func() {
		if err := <-ended; err != nil {
			t.Error(err)
		}
	}
}

func overHTTP(t *testing.T, upstream, path string) (transport mcp.Transport, wait func()) {
	server := start(t, upstream, Options{Log: path})
	return &mcp.StreamableClientTransport{Endpoint: server.URL() + "/mcp"}, func() { stop(t, server) }
}

// useTools lists the tools and calls one, as a coding agent would.
func useTools(t *testing.T, transport mcp.Transport, revision string) {
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, &mcp.ClientOptions{
		ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			return &mcp.ElicitResult{Action: "accept"}, nil
		},
	})
	session, err := client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	if err != nil {
		t.Fatal(err)
	}
	if spoken := session.InitializeResult().ProtocolVersion; spoken != revision {
		t.Errorf("they speak %s", spoken)
	}
	if list, err := session.ListTools(t.Context(), nil); err != nil || len(list.Tools) == 0 {
		t.Errorf("the list is %v, %v", list, err)
	}
	call := &mcp.CallToolParams{Name: "read_file", Meta: mcp.Meta{"claudecode/toolUseId": "toolu_1"}}
	result, err := session.CallTool(t.Context(), call)
	if err != nil || result.Content[0].(*mcp.TextContent).Text != defaultAnswer {
		t.Errorf("the result is %v, %v", result, err)
	}
	if err := session.Close(); err != nil {
		t.Error(err)
	}
}

func TestWithTheClientOfTheSDK(t *testing.T) {
	const faked = "open; arrival toolu_1 read_file; close"
	for revision, relayed := range map[string]string{
		"2025-06-18":      "open; tools read_file; arrival toolu_1 read_file; close",
		"2025-11-25":      "open; tools read_file; arrival toolu_1 read_file; close",
		statelessRevision: "open; tools read_file; arrival toolu_1 read_file; continuation toolu_1; close",
	} {
		try := func(name, want string, connect func(t *testing.T, path string) (mcp.Transport, func())) {
			t.Run(name+" in "+revision, func(t *testing.T) {
				path := logPath(t)
				transport, wait := connect(t, path)
				useTools(t, transport, revision)
				wait()
				wantStory(t, path, want)
			})
		}
		try("a fake over HTTP", faked, func(t *testing.T, path string) (mcp.Transport, func()) {
			return overHTTP(t, "", path)
		})
		try("a fake over stdio", faked, func(t *testing.T, path string) (mcp.Transport, func()) {
			return overPipes(t, func(streams Streams) error { return ServeFake(t.Context(), streams, Options{Log: path}) })
		})
		try("a relay over HTTP", relayed, func(t *testing.T, path string) (mcp.Transport, func()) {
			server := realServer()
			options := &mcp.StreamableHTTPOptions{Stateless: revision == statelessRevision}
			handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, options)
			return overHTTP(t, upstream(t, handler.ServeHTTP), path)
		})
		try("a relay over stdio", relayed, func(t *testing.T, path string) (mcp.Transport, func()) {
			return overPipes(t, func(streams Streams) error {
				_, err := RelayCommand(t.Context(), []string{os.Args[0], "be-a-server"}, streams, Options{Log: path})
				return err
			})
		})
	}
}
