package witness

import (
	"bufio"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
)

func upstream(t testing.TB, handle http.HandlerFunc) string {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return server.URL
}

// mirror answers with all that it can see of a request.
func mirror(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	w.WriteHeader(http.StatusTeapot)
	fmt.Fprintf(w, "%s %s %v %v %q", r.Method, r.RequestURI, r.Header, r.TransferEncoding, body)
}

func TestRelayChangesNothingAndLogsNoCredential(t *testing.T) {
	const target, body = "/tools/a%2Fb?key=hunter2;x=%zz", "{\"to\":  \"hunter2\"}\r\n"
	headers := []string{"Authorization: Bearer hunter2", "Cookie: hunter2", "X-Forwarded-For: a", "X-Request-ID: r1"}
	path := logPath(t)
	tool := upstream(t, mirror)
	_, want := send(t, http.MethodPut, tool+target, body, headers...)
	status, got := send(t, http.MethodPut, start(t, tool, Options{Log: path}).URL()+target, body, headers...)
	if status != http.StatusTeapot || got != want {
		t.Errorf("the tool saw\n%s\nand not\n%s", got, want)
	}
	wantStory(t, path, "open; arrival r1 a/b")
	text, err := os.ReadFile(path)
	if err != nil || strings.Contains(string(text), "hunter2") || readLog(t, path)[1].ArgumentsHash == "" {
		t.Errorf("the log is %s, %v", text, err)
	}
}

func TestRelayKeepsThePathOfItsUpstream(t *testing.T) {
	relay := start(t, upstream(t, mirror)+"/v1/mcp?key=k", Options{Log: logPath(t)})
	for path, want := range map[string]string{
		"/":                "/v1/mcp?key=k",
		"/v1/mcp?a=b":      "/v1/mcp?key=k&a=b",
		"/tools/send":      "/v1/mcp/tools/send?key=k",
		"/.well-known/any": "/.well-known/any?key=k",
	} {
		if _, got := send(t, http.MethodGet, relay.URL()+path, ""); !strings.HasPrefix(got, "GET "+want+" ") {
			t.Errorf("%s became %s", path, got)
		}
	}
}

func TestRelayRecordsFirstAndCarriesAStream(t *testing.T) {
	path := logPath(t)
	relay := start(t, upstream(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(w, "data: %s\n\n", story(t, path))
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	}), Options{Log: path})
	response, err := http.Post(relay.URL()+"/mcp", "application/json", strings.NewReader(toolsCall(1, "m", "")))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	event, err := bufio.NewReader(response.Body).ReadString('\n')
	if event != "data: open; arrival m read_file\n" {
		t.Errorf("the first event is %q, %v", event, err)
	}
	stop(t, relay)
	wantStory(t, path, "open; arrival m read_file; close")
}

func TestRelayForwardsNothingThatItRefuses(t *testing.T) {
	path := logPath(t)
	var forwarded atomic.Int32
	tool := upstream(t, func(http.ResponseWriter, *http.Request) { forwarded.Add(1) })
	relay := start(t, tool, Options{Log: path, MaxBody: 10})
	large, cause := send(t, http.MethodPost, relay.URL()+"/tools/a", `{"a": "0123456789"}`)
	socket, _ := send(t, http.MethodGet, relay.URL()+"/b", "", "Connection: Upgrade", "Upgrade: websocket")
	if large != 413 || !strings.Contains(cause, "--max-body") || socket != 501 || forwarded.Load() != 0 {
		t.Errorf("the answers are %d %s and %d, and %d were forwarded", large, cause, socket, forwarded.Load())
	}
	wantStory(t, path, "open; arrival made-up a malformed refused; arrival made-up GET /b refused")
}

func TestRelayRecordsACallThatItsUpstreamDrops(t *testing.T) {
	path := logPath(t)
	tool := upstream(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	status, answer := send(t, http.MethodPost, start(t, tool, Options{Log: path}).URL()+"/mcp", toolsCall(7, "m", ""))
	if status != http.StatusBadGateway || !strings.Contains(answer, `"id":7,"error"`) {
		t.Errorf("the answer is %d %s", status, answer)
	}
	wantStory(t, path, "open; arrival m read_file")
}

func TestOnlyACallThatWasAskedForAgainIsTheSameCall(t *testing.T) {
	const (
		asking = `{"jsonrpc":"2.0","id":1,"result":{"resultType":"input_required","requestState":"s"}}`
		first  = "open; arrival m read_file; "
	)
	answers := map[string]http.HandlerFunc{
		"JSON": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, asking) },
		"gzip": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			packer := gzip.NewWriter(w)
			fmt.Fprint(packer, asking)
			_ = packer.Close()
		},
		"events": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/event-stream")
			fmt.Fprint(w, ": hello\r\n\r\ndata: "+strings.Replace(asking, ",", ",\r\ndata: ", 1)+"\r\n\r\n")
		},
	}
	again := toolsCall(2, "m", `,"requestState":"s"`)
	for name, c := range map[string]struct {
		calls []string
		want  string
	}{
		"as asked":        {[]string{again}, "continuation m"},
		"twice":           {[]string{again, again}, "continuation m; arrival m read_file"},
		"another state":   {[]string{toolsCall(2, "m", `,"requestState":"t"`)}, "arrival m read_file"},
		"another ID":      {[]string{toolsCall(2, "n", `,"requestState":"s"`)}, "arrival n read_file"},
		"other arguments": {[]string{strings.Replace(again, "/a", "/b", 1)}, "arrival m read_file"},
	} {
		for form, answer := range answers {
			t.Run(name+" in "+form, func(t *testing.T) {
				path := logPath(t)
				relay := start(t, upstream(t, answer), Options{Log: path})
				for _, call := range append([]string{toolsCall(1, "m", "")}, c.calls...) {
					send(t, http.MethodPost, relay.URL()+"/mcp", call)
				}
				wantStory(t, path, first+c.want)
			})
		}
	}
}

func TestACallThatIsRedirectedOrChallengedMayComeAgain(t *testing.T) {
	for status, want := range map[int]string{307: "continuation m", 401: "continuation m", 500: "arrival m read_file"} {
		path := logPath(t)
		tool := upstream(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) })
		relay := start(t, tool, Options{Log: path})
		for range 2 {
			send(t, http.MethodPost, relay.URL()+"/mcp", toolsCall(1, "m", ""))
		}
		wantStory(t, path, "open; arrival m read_file; "+want)
	}
}

func TestACallThatIsTurnedAwayMayComeAgainOnOtherTerms(t *testing.T) {
	const (
		same, second       = "continuation m", "arrival m read_file"
		session, newer     = "Mcp-Session-Id: 1", "Mcp-Session-Id: 2"
		version, otherwise = "Mcp-Protocol-Version: 2026-07-28", "Mcp-Protocol-Version: 2025-11-25"
	)
	for _, c := range []struct {
		status                        int
		challenge, first, again, want string
	}{
		{http.StatusForbidden, `Bearer error="insufficient_scope"`, session, session, same},
		{http.StatusForbidden, "", session, session, second},
		{http.StatusNotFound, "", session, newer, same},
		{http.StatusNotFound, "", session, session, second},
		{http.StatusNotFound, "", version, otherwise, second},
		{http.StatusBadRequest, "", version, otherwise, same},
		{http.StatusBadRequest, "", version, version, second},
	} {
		path := logPath(t)
		tool := upstream(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("WWW-Authenticate", c.challenge)
			w.WriteHeader(c.status)
		})
		relay := start(t, tool, Options{Log: path})
		send(t, http.MethodPost, relay.URL()+"/mcp", toolsCall(1, "m", ""), c.first)
		send(t, http.MethodPost, relay.URL()+"/mcp", toolsCall(2, "m", ""), c.again)
		wantStory(t, path, "open; arrival m read_file; "+c.want)
	}
}
