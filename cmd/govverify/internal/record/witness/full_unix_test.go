//go:build unix

package witness

import (
	"net/http"
	"os"
	"sync/atomic"
	"syscall"
	"testing"
)

// withLittleRoom runs a function while this process can add only a few bytes to a file.
func withLittleRoom(t *testing.T, path string, do func()) {
	info, err := os.Stat(path)
	if err != nil {
		t.Fatal(err)
	}
	var usual syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual); err != nil {
		t.Fatal(err)
	}
	limit := func(to syscall.Rlimit) {
		if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &to); err != nil {
			t.Fatal(err)
		}
	}
	limit(syscall.Rlimit{Cur: uint64(info.Size()) + 20, Max: usual.Max})
	defer limit(usual)
	do()
}

func TestAFullDiskRefusesCallsAndTheLogSaysSo(t *testing.T) {
	path := logPath(t)
	var forwarded atomic.Int32
	relay := start(t, upstream(t, func(http.ResponseWriter, *http.Request) { forwarded.Add(1) }), Options{Log: path})
	var plain, overMCP int
	withLittleRoom(t, path, func() {
		plain, _ = send(t, http.MethodPost, relay.URL()+"/tools/a", "{}")
		overMCP, _ = send(t, http.MethodPost, relay.URL()+"/mcp", toolsCall(1, "a", ""))
	})
	if plain != 503 || overMCP != 503 || forwarded.Load() != 0 {
		t.Errorf("the answers are %d and %d, and %d were forwarded", plain, overMCP, forwarded.Load())
	}
	send(t, http.MethodPost, relay.URL()+"/mcp", toolsCall(2, "b", ""))
	stop(t, relay)
	wantStory(t, path, "open; loss 2; arrival b read_file; close")
}
