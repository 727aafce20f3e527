package witness

import (
	"cmp"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/govverify/govverify/internal/ownlog"
)

const traceparent = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"

func TestFakeRecordsWhatReachesIt(t *testing.T) {
	const id = "X-Request-ID: r1"
	for name, c := range map[string]struct {
		method, path, body string
		headers            []string
		status             int
		story              string
	}{
		"a call":         {path: "/tools/send", body: `{}`, headers: []string{id}, status: 200, story: "arrival r1 send"},
		"no body":        {method: "GET", path: "/tools/send", status: 200, story: "arrival made-up send"},
		"a cut body":     {path: "/tools/send", body: `{"a":`, status: 400, story: "arrival made-up send malformed"},
		"no UTF-8":       {path: "/tools/send", body: "\"\xff\"", status: 200, story: "arrival made-up send malformed"},
		"a wrong path":   {path: "/send?key=k", headers: []string{id}, status: 404, story: "arrival r1 POST /send"},
		"a health check": {method: "GET", path: "/", status: 404},
		"a deep check":   {method: "GET", path: "/api/health?full=1", status: 404},
		"discovery":      {method: "GET", path: "/.well-known/oauth-protected-resource", status: 404},
		"a stray GET":    {method: "GET", path: "/send?to=ada", status: 404, story: "arrival made-up GET /send"},
		"a query alone":  {method: "GET", path: "/?tool=send", status: 404, story: "arrival made-up GET /"},
		"a preflight":    {method: "OPTIONS", path: "/tools/send", status: 200},
		"OPTIONS with an ID": {
			method: "OPTIONS", path: "/tools/send", headers: []string{id}, status: 200, story: "arrival r1 send",
		},
		"a tool named mcp": {path: "/tools/mcp", body: `{}`, status: 200, story: "arrival made-up mcp"},
		"arguments that look like MCP": {
			path: "/tools/send", body: `{"jsonrpc":"2.0","method":"ping"}`, status: 200, story: "arrival made-up send",
		},
		"a trace": {
			path: "/tools/send", headers: []string{"traceparent: " + traceparent}, status: 200,
			story: "arrival 0af7651916cd43dd8448eb211c80319c send",
		},
		"an empty trace": {
			path: "/tools/send", headers: []string{"traceparent: 00-" + strings.Repeat("0", 32) + "-1-01"}, status: 200,
			story: "arrival made-up send",
		},
		"a foreign page": {
			path: "/tools/send", headers: []string{id, "Origin: http://localhost.example"}, status: 403,
			story: "arrival r1 send refused",
		},
		"a local page": {
			path: "/tools/send", headers: []string{id, "Origin: http://[::1]:6274"}, status: 200, story: "arrival r1 send",
		},
		"too large": {
			path: "/tools/send", body: `"` + strings.Repeat("x", 2000) + `"`, headers: []string{id}, status: 413,
			story: "arrival r1 send malformed refused",
		},
		"MCP":           {path: "/mcp", body: toolsCall(1, "m", ""), headers: []string{id}, status: 200, story: "arrival m read_file"},
		"MCP elsewhere": {path: "/", body: toolsCall(1, "m", ""), status: 200, story: "arrival m read_file"},
		"MCP cut off": {
			path: "/mcp", body: strings.TrimRight(toolsCall(1, "m", ""), "}"), status: 400,
			story: "arrival m read_file malformed",
		},
		"MCP cut off in the ID": {
			path: "/mcp", body: strings.TrimRight(toolsCall(1, "m12", ""), `2"}`), status: 400,
			story: "arrival made-up read_file malformed",
		},
		"MCP garbled": {path: "/mcp", body: "\x1f\x8b", headers: []string{id}, status: 400, story: "arrival r1 malformed"},
		"MCP too large": {
			path: "/mcp", body: toolsCall(1, "m", `,"x":"`+strings.Repeat("x", 2000)+`"`), status: 413,
			story: "arrival m read_file malformed refused",
		},
		"MCP without a name": {
			path: "/mcp", body: `{"id":1,"method":"tools\/call"}`, status: 200, story: "arrival made-up malformed",
		},
		"a batch": {
			path: "/mcp", body: "[" + toolsCall(1, "m", "") + `,{"id":2,"method":"ping"},` + toolsCall(3, "n", "") + "]",
			status: 200, story: "arrival m read_file; arrival n read_file",
		},
		"two in a row": {
			path: "/mcp", body: `{"id":2,"method":"ping"}` + toolsCall(3, "n", ""), status: 400,
			story: "arrival n read_file malformed",
		},
		"two methods": {
			path: "/mcp", body: `{"id":1,"method":"ping","Method":"tools/call","params":{"name":"send"}}`, status: 200,
			story: "arrival made-up send",
		},
		"a notification": {path: "/mcp", body: `{"method":"notifications/initialized"}`, headers: []string{id}, status: 202},
		"a stream":       {method: "GET", path: "/mcp", headers: []string{id}, status: 405},
	} {
		t.Run(name, func(t *testing.T) {
			path := logPath(t)
			server := start(t, "", Options{Log: path, MaxBody: 1000})
			status, answer := send(t, cmp.Or(c.method, http.MethodPost), server.URL()+c.path, c.body, c.headers...)
			if status != c.status {
				t.Errorf("the answer is %d %s", status, answer)
			}
			// The witness has not stopped: an answered call is in the file already.
			wantStory(t, path, strings.TrimSuffix("open; "+c.story, "; "))
		})
	}
}

func TestFakeKeepsToTheRevisions(t *testing.T) {
	const (
		header = "MCP-Protocol-Version: 2026-07-28"
		meta   = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28"}`
		list   = `{"id":1,"method":"tools/list","params":{` + meta + `}}`
		call   = `{"id":1,"method":"tools/call","params":{"name":"é",` + meta + `}}`
	)
	server := start(t, "", Options{Log: logPath(t)})
	for name, c := range map[string]struct {
		body    string
		headers []string
		status  int
		holds   string
	}{
		"a large ID":          {`{"id":9007199254740993,"method":"ping"}`, nil, 200, `"id":9007199254740993,"result":{}`},
		"an old handshake":    {`{"id":1,"method":"initialize","params":{"protocolVersion":"2025-03-26"}}`, nil, 200, "2025-03-26"},
		"a strange handshake": {`{"id":1,"method":"initialize","params":{"protocolVersion":"1"}}`, nil, 200, "2025-11-25"},
		"an old unknown":      {`{"id":1,"method":"prompts/list"}`, nil, 200, "-32601"},
		"a list":              {list, []string{header, "Mcp-Method: tools/list"}, 200, `"resultType":"complete","ttlMs":0`},
		"no Mcp-Method":       {list, []string{header}, 400, "-32020"},
		"two revisions":       {list, []string{"MCP-Protocol-Version: 2025-11-25"}, 400, "-32020"},
		"another name":        {call, []string{header, "Mcp-Method: tools/call", "Mcp-Name: e"}, 400, "-32020"},
		"an encoded name":     {call, []string{header, "Mcp-Method: tools/call", "Mcp-Name: =?base64?w6k=?="}, 200, "content"},
		"a new unknown":       {strings.Replace(list, "tools", "prompts", 1), nil, 404, "-32601"},
		"a later revision":    {strings.Replace(list, "2026", "2999", 1), nil, 400, `"requested":"2999-07-28"`},
	} {
		status, answer := send(t, http.MethodPost, server.URL()+"/mcp", c.body, c.headers...)
		if status != c.status || !strings.Contains(answer, c.holds) {
			t.Errorf("%s: the answer is %d %s", name, status, answer)
		}
	}
}

func TestTieChangesAnArrivalInsideTheChain(t *testing.T) {
	path := logPath(t)
	server := start(t, "", Options{Log: path, AssignID: func(arrival *ownlog.Record) {
		arrival.RequestID = "for-" + string(arrival.Arguments)
		arrival.IDFrom = "run"
	}})
	send(t, http.MethodPost, server.URL()+"/tools/send", `{"b": 1, "a": "\u00e9"}`)
	stop(t, server)
	wantStory(t, path, `open; arrival for-{"a":"é","b":1} send; close`)
}

func TestToolsFile(t *testing.T) {
	read := func(text string) ([]Tool, error) {
		path := filepath.Join(t.TempDir(), "tools.json")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return ReadTools(path)
	}
	const list = `[{"name": "look", "answer": {"found": 2}}, "send"]`
	for _, text := range []string{list, "\ufeff" + list, `{"tools":` + list + `}`, `{"result":{"tools":` + list + `}}`} {
		tools, err := read(text)
		if err != nil {
			t.Fatal(err)
		}
		path := logPath(t)
		server := start(t, "", Options{Log: path, Tools: tools})
		_, answer := send(t, http.MethodPost, server.URL()+"/tools/look", "")
		_, listed := send(t, http.MethodPost, server.URL()+"/mcp", `{"id":1,"method":"tools/list"}`)
		covered := strings.Join(readLog(t, path)[0].Tools, " ")
		if answer != `{"found": 2}` || strings.Contains(listed, "found") || covered != "look send" {
			t.Errorf("%s: it answers %s, lists %s and covers %s", text, answer, listed, covered)
		}
	}
	for text, want := range map[string]string{
		"[\n\"a\",\n]":                     "line 3 is not JSON",
		"":                                 "line 1 is not JSON",
		`{"look": 1}`:                      "no list of tools",
		`["a", "a"]`:                       `tool 2: "a" is listed twice`,
		`[{"answer": 1}]`:                  "tool 1: it has no name",
		`[{"name":"a", "inputSchema": 1}]`: "inputSchema",
	} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
