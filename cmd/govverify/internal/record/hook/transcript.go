package hook

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/govverify/govverify/cmd/govverify/internal/record/chain"
	"github.com/govverify/govverify/internal/ownlog"
)

// No event tells a hook how the user answered a prompt, or that a client's own rule denied a call.
// The client's transcript does, a little later. So each event logs what the transcript has gained.

// transcript returns the file in which the client writes of this event's agent, or "".
func (e event) transcript() string {
	path := e.Get("transcript_path").Str
	agent := e.Get("agent_id").Str
	if path == "" || agent == "" || e.client == ownlog.Codex {
		return path
	}
	// Claude Code names the session's transcript, and keeps a subagent's in a folder beside it.
	return filepath.Join(strings.TrimSuffix(path, ".jsonl"), "subagents", "agent-"+filepath.Base(agent)+".jsonl")
}

// A bookmark says how much of a transcript is in the log. It is only a cache, since an
// audit takes a decision that was logged twice for one.
type bookmark struct {
	Transcript string `json:"transcript"`
	Session    string `json:"session"`
	Offset     int64  `json:"offset"`
}

// readTranscripts logs the new decisions in the event's transcript. Between turns it looks at every
// transcript that it knows, since a subagent that has ended or a client that was killed sends no more events.
func readTranscripts(l *log, e event) error {
	cache, err := os.UserCacheDir()
	if err != nil {
		return err
	}
	logPath, err := filepath.Abs(l.path)
	if err != nil {
		return err
	}
	folder := filepath.Join(cache, "govverify", shortDigest(logPath))
	own := bookmark{Transcript: e.transcript(), Session: e.Get("session_id").Str}
	err = own.advance(l, filepath.Join(folder, shortDigest(own.Transcript)))
	if err != nil || !slices.Contains([]ownlog.Event{"SessionStart", "Stop", "SessionEnd"}, e.name) {
		return err
	}
	saved, _ := os.ReadDir(folder) // There is no folder until some transcript has been read.
	for _, file := range saved {
		err = errors.Join(err, bookmark{}.advance(l, filepath.Join(folder, file.Name())))
	}
	return err
}

func shortDigest(text string) string { return chain.Digest([]byte(text))[:16] }

// advance logs what follows the bookmark that is saved in a file, or else what follows b, and saves how far it came.
func (b bookmark) advance(l *log, file string) error {
	text, _ := os.ReadFile(file)
	_ = json.Unmarshal(text, &b) // Without a bookmark, the transcript is read from its start.
	info, err := os.Stat(b.Transcript)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		_ = os.Remove(file) // The client has not begun the transcript, or has deleted it.
		return nil
	case err != nil || !info.Mode().IsRegular() || info.Size() == b.Offset:
		return err
	case info.Size() < b.Offset:
		b.Offset = 0
	}
	readErr := b.read(l)
	text, err = json.Marshal(b)
	return errors.Join(readErr, err, os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, text, 0o600))
}

func (b *bookmark) read(l *log) error {
	transcript, err := os.Open(b.Transcript)
	if err != nil {
		return err
	}
	defer transcript.Close()
	if _, err := transcript.Seek(b.Offset, io.SeekStart); err != nil {
		return err
	}
	rows := bufio.NewReader(transcript)
	for {
		row, err := rows.ReadString('\n')
		if errors.Is(err, io.EOF) {
			return nil // A row with no newline is still being written.
		}
		if err != nil {
			return err
		}
		for _, entry := range decisionsIn(row) {
			entry.Session = b.Session
			if err := l.add(entry); err != nil {
				return err
			}
		}
		b.Offset += int64(len(row))
	}
}
