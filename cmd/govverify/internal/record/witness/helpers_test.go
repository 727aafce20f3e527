package witness

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/govverify/govverify/cmd/govverify/internal/record/chain"
	"github.com/govverify/govverify/internal/ownlog"
)

func logPath(t testing.TB) string {
	return filepath.Join(t.TempDir(), "witness.jsonl")
}

// start runs a fake or, with an upstream, a relay until the test ends.
func start(t testing.TB, upstream string, options Options) *Server {
	t.Helper()
	listen := ListenFake
	if upstream != "" {
		listen = func(address string, options Options) (*Server, error) { return ListenRelay(address, upstream, options) }
	}
	server, err := listen("", options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { stop(t, server) })
	return server
}

func stop(t testing.TB, server *Server) {
	t.Helper()
	if err := server.Close(); err != nil {
		t.Error(err)
	}
}

// send makes a request, whose headers are given as "Name: value".
func send(t testing.TB, method, url, body string, headers ...string) (status int, answer string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Add(name, value)
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, string(text)
}

// readLog returns a log's records, and requires each line to hold the digest of the one before.
func readLog(t testing.TB, path string) []ownlog.Record {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var records []ownlog.Record
	previous := ownlog.Start
	for line := range bytes.Lines(text) {
		var record ownlog.Record
		if err := json.Unmarshal(line, &record); err != nil {
			t.Fatalf("line %d: %v", len(records)+1, err)
		}
		if record.Previous != previous {
			t.Fatalf("line %d does not follow the one before", len(records)+1)
		}
		previous = chain.Digest(bytes.TrimSuffix(line, []byte("\n")))
		records = append(records, record)
	}
	return records
}

// story sums up a log in a few words for each record.
func story(t testing.TB, path string) string {
	t.Helper()
	var parts []string
	for _, record := range readLog(t, path) {
		words := []string{string(record.Kind), record.RequestID, record.Continues, record.Tool, record.Route, record.Lost}
		if record.IDFrom == ownlog.MadeUp {
			words[1] = "made-up"
		}
		if record.Kind == ownlog.Listing {
			words = append(words, record.Tools...)
		}
		if record.Defect != "" {
			words = append(words, "malformed")
		}
		if record.Refusal != "" {
			words = append(words, "refused")
		}
		parts = append(parts, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
	}
	return strings.Join(parts, "; ")
}

func wantStory(t testing.TB, path, want string) {
	t.Helper()
	if got := story(t, path); got != want {
		t.Errorf("the log says\n%s\nand not\n%s", got, want)
	}
}

// toolsCall is a call of read_file. More holds further members of its params.
func toolsCall(id int, requestID, more string) string {
	const text = `{"jsonrpc":"2.0","id":%d,"method":"tools/call",` +
		`"params":{"name":"read_file","arguments":{"path":"/a"},"_meta":{"callId":%q}%s}}`
	return fmt.Sprintf(text, id, requestID, more)
}
