package witness

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/govverify/govverify/cmd/govverify/internal/record/chain"
	"github.com/govverify/govverify/cmd/govverify/internal/record/logfile"
	"github.com/govverify/govverify/internal/ownlog"
)

// A witness writes each arrival before it forwards the call, so one that was killed has lost
// nothing. The next witness of the same tools says so, if it finds the chain whole.

// followsKill reports whether a file is one whole chain, which a witness of this server left unclosed.
func (l *log) followsKill(file *logfile.File) bool {
	if tail, err := file.Tail(maxClosing); err != nil || endsClosed(tail) {
		return false
	}
	lines := bufio.NewReader(file.Contents())
	previous := ownlog.Start
	isOwn := false
	for number := 1; ; number++ {
		text, err := lines.ReadBytes('\n')
		if err != nil {
			return errors.Is(err, io.EOF) && len(text) == 0 && isOwn
		}
		text = bytes.TrimSuffix(text, []byte("\n"))
		line := gjson.ParseBytes(text)
		isBegunAgain := number == 1 && line.Get("resumes").Str == ownlog.MovedLog
		if line.Get(ownlog.PreviousKey).Str != previous && !isBegunAgain {
			return false
		}
		if line.Get(ownlog.WitnessKey).Str == string(ownlog.Opening) {
			isOwn = line.Get("server").Str == l.opening.Server
		}
		previous = chain.Digest(text)
	}
}

// maxClosing is longer than any closing record.
const maxClosing = 512

// endsClosed reports whether the last bytes of a log end in a closing record, or there are none.
func endsClosed(tail []byte) bool {
	tail = bytes.TrimSpace(tail)
	last := tail[bytes.LastIndexByte(tail, '\n')+1:]
	return len(tail) == 0 || gjson.GetBytes(last, ownlog.WitnessKey).Str == string(ownlog.Closing)
}

// closeAbandoned closes the logs that killed witnesses of the same server have left in the folder.
// One that it cannot close stays a gap in the audit.
func (l *log) closeAbandoned() {
	folder := filepath.Dir(l.path)
	entries, err := os.ReadDir(folder)
	if err != nil {
		l.options.warn("the logs of earlier witnesses cannot be closed: %v", err)
	}
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		isWitnessLog := strings.HasPrefix(entry.Name(), "witness-") && strings.HasSuffix(entry.Name(), ".jsonl")
		info, err := entry.Info()
		// An empty file may be that of a witness which is about to lock it.
		if !isWitnessLog || path == l.path || err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
			continue
		}
		if err := l.closeIfAbandoned(path); err != nil {
			l.options.warn("the log of an earlier witness cannot be closed: %v", err)
		}
	}
}

func (l *log) closeIfAbandoned(path string) error {
	file, err := logfile.Open(path, 0)
	if errors.Is(err, logfile.ErrInUse) {
		return nil // Its witness is still running.
	}
	if err != nil {
		return err
	}
	if !l.followsKill(file) {
		return file.Close()
	}
	previous, err := lastDigest(file, path)
	if err != nil {
		return errors.Join(err, file.Close())
	}
	heir := &log{
		options: l.options, opening: l.opening, instance: l.instance,
		path: path, file: file, previous: previous, resumes: ownlog.WholeChain,
	}
	return errors.Join(heir.catchUp(), heir.close())
}
