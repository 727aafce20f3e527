package witness

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/govverify/govverify/cmd/govverify/internal/record/chain"
)

func TestRelayPassesEveryByteAndTheExitCode(t *testing.T) {
	filler := `"` + strings.Repeat("x", 5000) + `"`
	sent := "no JSON \xff\n\n" + toolsCall(1, "a", "") + "\r\n" +
		`{"method":"notifications/long","params":` + filler + "}\n" +
		toolsCall(2, "b", `,"long":`+filler) + "\n" +
		`{"params":` + filler + `,"method":"tools/call"}` + "\n" +
		`}{ "tools/call"` + "\n" +
		toolsCall(3, "c", "")
	path := logPath(t)
	var got bytes.Buffer
	streams := Streams{In: iotest.HalfReader(strings.NewReader(sent)), Out: &got, Err: io.Discard}
	code, err := RelayCommand(t.Context(), []string{os.Args[0], "be-an-echo"}, streams, Options{Log: path, MaxBody: 1000})
	if code != 7 || err != nil || got.String() != sent {
		t.Errorf("it ended with %d, %v, after %q", code, err, got.String())
	}
	wantStory(t, path, "open; arrival a read_file; arrival b read_file malformed; arrival made-up malformed; "+
		"arrival made-up malformed; arrival c read_file; close")
}

func TestFakeGoesOnPastALineThatIsTooLong(t *testing.T) {
	sent := toolsCall(1, "a", `,"long":"`+strings.Repeat("x", 5000)+`"`) + "\n\nno JSON\n" + toolsCall(2, "b", "")
	path := logPath(t)
	var got bytes.Buffer
	err := ServeFake(t.Context(), Streams{In: strings.NewReader(sent), Out: &got}, Options{Log: path, MaxBody: 1000})
	lines := strings.Split(got.String(), "\n")
	if err != nil || len(lines) != 4 {
		t.Fatalf("it said %q, %v", lines, err)
	}
	for i, want := range []string{`"id":1,"error"`, "-32700", `"id":2,"result"`} {
		if !strings.Contains(lines[i], want) {
			t.Errorf("line %d is %s", i+1, lines[i])
		}
	}
	wantStory(t, path, "open; arrival a read_file malformed refused; arrival b read_file; close")
}

func TestARefusalWaitsForTheEndOfTheServersLine(t *testing.T) {
	var got bytes.Buffer
	p := &pipe{client: &got, responses: lineWatcher{see: func([]byte) {}}}
	_, _ = p.Write([]byte("one\ntw"))
	p.refuse(parsePacket([]byte(toolsCall(5, "a", ""))))
	_, _ = p.Write([]byte("o\nthr"))
	lines := strings.Split(got.String(), "\n")
	if len(lines) != 4 || lines[1] != "two" || !strings.Contains(lines[2], `"id":5,"error"`) || lines[3] != "thr" {
		t.Errorf("the client got %q", lines)
	}
}

func FuzzPacket(f *testing.F) {
	f.Add(toolsCall(1, "a", ""))
	f.Add("[" + toolsCall(1, "a", `,"requestState":"\ud800"`) + `,{"id":"x","method":"tools/list"}]`)
	f.Add(`{"id":1e,"method":"tools/call","params":{"name":"a","arguments":{"b":[`)
	fake := newFake(Options{})
	f.Fuzz(func(t *testing.T, text string) {
		p := parsePacket([]byte(text))
		for _, m := range p.messages {
			if _, err := chain.Line(p.call(m, nil).arrival(true)); err != nil {
				t.Errorf("a call cannot be recorded: %v", err)
			}
		}
		line := fake.reply(p, nil).line()
		if line != nil && (!json.Valid(line) || bytes.Count(line, []byte("\n")) != 1) {
			t.Errorf("the reply is %q", line)
		}
	})
}

func FuzzTools(f *testing.F) {
	f.Add(`{"tools":[{"name":"a","inputSchema":{},"answer":null},"b"]}`)
	f.Fuzz(func(t *testing.T, text string) {
		tools, err := parseTools([]byte(text))
		if err != nil {
			return
		}
		list := parsePacket([]byte(`{"id":1,"method":"tools/list"}`))
		if line := newFake(Options{Tools: tools}).reply(list, nil).line(); !json.Valid(line) {
			t.Errorf("the list is %q", line)
		}
	})
}
