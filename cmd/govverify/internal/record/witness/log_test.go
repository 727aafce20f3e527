package witness

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/govverify/govverify/cmd/govverify/internal/record/chain"
	"github.com/govverify/govverify/internal/ownlog"
	"github.com/govverify/govverify/schemas"
)

func TestCallsAtOnceMakeOneChainThatFitsItsSchema(t *testing.T) {
	path := logPath(t)
	server := start(t, "", Options{Log: path})
	var callers sync.WaitGroup
	for caller := range 8 {
		callers.Go(func() {
			for i := range 10 {
				send(t, http.MethodPost, server.URL()+"/mcp", toolsCall(i, fmt.Sprint(caller, "-", i), ""))
			}
		})
	}
	callers.Wait()
	stop(t, server)
	records := readLog(t, path)
	if len(records) != 82 {
		t.Errorf("there are %d records", len(records))
	}
	for _, record := range records {
		line, _ := chain.Line(record)
		if violations, err := schemas.Validate("witness", line); err != nil || len(violations) > 0 {
			t.Fatalf("%s: %v, %v", line, violations, err)
		}
	}
}

func TestARestartGoesOnInTheChain(t *testing.T) {
	path := logPath(t)
	stop(t, start(t, "", Options{Log: path}))
	stop(t, start(t, "", Options{Log: path}))
	wantStory(t, path, "open; close; open; close")

	whole, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	const torn = `{"arguments":{"pa`
	if err := os.WriteFile(path, append(whole, torn...), 0o600); err != nil {
		t.Fatal(err)
	}
	stop(t, start(t, "", Options{Log: path}))
	text, _ := os.ReadFile(path)
	before, after, found := strings.Cut(string(text), torn+"\n")
	if err := os.WriteFile(path, []byte(before+after), 0o600); err != nil || !found {
		t.Fatalf("the torn line is not left by itself: %s, %v", text, err)
	}
	wantStory(t, path, "open; close; open; close; open; close")
}

func TestTwoWitnessesNeverShareAFile(t *testing.T) {
	path := logPath(t)
	start(t, "", Options{Log: path})
	if _, err := ListenFake("", Options{Log: path}); err == nil || !strings.Contains(err.Error(), "a folder") {
		t.Errorf("the second witness got %v", err)
	}
	wantStory(t, path, "open")

	folder := filepath.Join(t.TempDir(), "new") + "/"
	start(t, "", Options{Log: folder})
	start(t, "", Options{Log: folder})
	if files, err := os.ReadDir(folder); len(files) != 2 {
		t.Errorf("the folder has %v, %v", files, err)
	}
}

func TestAnotherLogIsLeftAlone(t *testing.T) {
	for _, text := range []string{`{"request_id":"a"}` + "\n", "notes"} {
		path := logPath(t)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := ListenFake("", Options{Log: path})
		if after, _ := os.ReadFile(path); err == nil || string(after) != text {
			t.Errorf("got %v, and the file is %q", err, after)
		}
	}
}

func TestACallAfterAPauseBeginsAnotherSpan(t *testing.T) {
	path := logPath(t)
	server := start(t, "", Options{Log: path})
	if err := server.recorder.log.pause(); err != nil {
		t.Fatal(err)
	}
	send(t, http.MethodPost, server.URL()+"/mcp", toolsCall(1, "a", ""))
	stop(t, server)
	if _, err := server.recorder.log.arrive(ownlog.Record{Kind: ownlog.Arrival}); err == nil {
		t.Error("a closed log took a call")
	}
	wantStory(t, path, "open; close; open; arrival a read_file; close")
}

func TestLongArgumentsAreHashed(t *testing.T) {
	path := logPath(t)
	arguments := `{"text":"` + strings.Repeat("x", maxClearArguments) + `"}`
	send(t, http.MethodPost, start(t, "", Options{Log: path}).URL()+"/tools/a", arguments)
	if arrival := readLog(t, path)[1]; arrival.Arguments != nil || arrival.ArgumentsHash != chain.Digest([]byte(arguments)) {
		t.Errorf("the hash is %q", arrival.ArgumentsHash)
	}
}
