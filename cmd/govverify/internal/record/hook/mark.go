package hook

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/govverify/govverify/cmd/govverify/internal/record/chain"
	"github.com/govverify/govverify/internal/ownlog"
)

// A mark is a file beside the log which says that a hook's answer is not in it. It needs no lock,
// and where the disk is full its name is enough. If even that fails, so does the log, and the user is told.
type mark struct {
	log   string
	event event
	// path is empty until the mark is set.
	path string
}

func (m *mark) set() {
	if m.path != "" || m.log == "" || strings.HasPrefix(m.log, "/dev/") {
		return
	}
	entry := m.event.entry()
	entry.Event = ownlog.Unfinished
	entry.Previous = ownlog.Start
	line, _ := chain.HookLine(entry)
	folder := filepath.Dir(m.log)
	m.path = filepath.Join(folder, ownlog.MarkName(time.Now(), strings.ToLower(rand.Text()[:12])))
	_ = os.MkdirAll(folder, 0o700)
	_ = os.WriteFile(m.path, append(line, '\n'), 0o600)
}

func (m *mark) clear() {
	if m.path != "" {
		_ = os.Remove(m.path) // One that stays is a gap, and never hides a denial.
	}
}
