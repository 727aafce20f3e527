package hook

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/govverify/govverify/cmd/govverify/internal/record/chain"
	"github.com/govverify/govverify/cmd/govverify/internal/record/logfile"
	"github.com/govverify/govverify/internal/ownlog"
	"github.com/govverify/govverify/verify/logline"
)

const (
	// patience is how long a hook waits for others to finish their lines.
	patience = 2 * time.Second
	// usualTail holds the last line of nearly any log.
	usualTail = 8 << 10
	// maxTail is how far back the log is searched, for a long last line or for the call that a prompt is about.
	maxTail = 1 << 20
)

// A log is the chain of entries, which this process alone holds until it closes the file.
type log struct {
	path     string
	file     *logfile.File
	previous string
}

func openLog(path string) (*log, error) {
	file, err := logfile.Open(path, patience)
	if err != nil {
		return nil, err
	}
	l := &log{path: path, file: file}
	l.previous, err = l.lastDigest()
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return l, nil
}

// lastDigest returns what the next entry follows. A line that a crash has torn is no part of
// the chain, and one that an earlier version wrote is followed by a new chain.
func (l *log) lastDigest() (string, error) {
	for _, limit := range []int64{usualTail, maxTail} {
		lines, err := l.lastLines(limit)
		if err != nil {
			return "", err
		}
		for _, text := range lines {
			line, err := logline.Canonical(text)
			if err != nil || !gjson.GetBytes(line, ownlog.HookKey).Exists() {
				continue
			}
			if !gjson.GetBytes(line, ownlog.PreviousKey).Exists() {
				return ownlog.Start, nil
			}
			return chain.Digest(line), nil
		}
	}
	return ownlog.Start, nil
}

// lastLines returns the lines in the last bytes of the log, the latest first.
func (l *log) lastLines(limit int64) ([][]byte, error) {
	tail, err := l.file.Tail(limit)
	lines := slices.Collect(bytes.Lines(tail))
	slices.Reverse(lines)
	return lines, err
}

// errUnpaired says that a denial is in the log, and that an audit cannot hold it against its call.
var errUnpaired = errors.New("a request for permission was denied, and no call that waits for one is on record")

// addEvent appends the entry of an event. A request for permission is first given the ID of its call.
func (l *log) addEvent(entry ownlog.Entry) (err error) {
	if entry.Event != ownlog.PermissionRequest || entry.RequestID != "" {
		return l.add(entry)
	}
	entry.RequestID, err = l.waitingCall(entry)
	switch {
	case err != nil:
		return err
	case entry.RequestID != "":
		return l.add(entry)
	case entry.Decision == deny:
		return errors.Join(l.add(entry), errUnpaired)
	}
	return nil // Without its call, the prompt could only excuse another.
}

func (l *log) add(entry ownlog.Entry) error {
	entry.Previous = l.previous
	line, err := chain.HookLine(entry)
	if err != nil {
		return err
	}
	if err := l.file.Append(line); err != nil {
		return err
	}
	l.previous = chain.Digest(line)
	return nil
}

// waitingCall returns the ID of the call that a request for permission is about, which neither client gives, or "".
// It is the session's latest call with that tool and input that has not ended, and that this hook was not asked about.
func (l *log) waitingCall(request ownlog.Entry) (string, error) {
	lines, err := l.lastLines(maxTail)
	if err != nil || request.InputHash == "" {
		return "", err
	}
	isSettled := map[string]bool{}
	for _, line := range lines {
		var e ownlog.Entry
		if json.Unmarshal(line, &e) != nil || e.Session != request.Session {
			continue
		}
		switch e.Event {
		case ownlog.PreToolUse:
			if e.Tool == request.Tool && e.InputHash == request.InputHash && !isSettled[e.RequestID] {
				return e.RequestID, nil
			}
		case ownlog.PermissionRequest:
			isSettled[e.RequestID] = isSettled[e.RequestID] || e.Source == request.Source
		default:
			isSettled[e.RequestID] = true
		}
	}
	return "", nil
}
