package witness

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/govverify/govverify/cmd/govverify/internal/record/chain"
	"github.com/govverify/govverify/cmd/govverify/internal/record/logfile"
	"github.com/govverify/govverify/internal/ownlog"
	"github.com/govverify/govverify/verify/logline"
)

const (
	// handover is how long a witness waits for one that is still closing the same log.
	handover = time.Second
	// maxTail holds a torn line and the whole line before it.
	maxTail = 4 * maxClearArguments
	// maxListed bounds the tools that a relay learns from its server.
	maxListed = 10_000
)

var errClosed = errors.New("the witness has stopped")

// A log writes the chain. It is safe for concurrent use.
type log struct {
	options  Options
	opening  ownlog.Record
	instance string
	path     string

	mutex    sync.Mutex
	file     *logfile.File // It is nil after the file was lost, until it can be opened again.
	isClosed bool
	previous string
	// resumes is for the next opening record.
	resumes string
	// isOpen says that the last opening record has no closing record yet.
	isOpen bool
	// lost counts the calls that were refused since a record could last be written.
	lost   int
	listed map[string]bool
}

// openLog writes an opening record, after whatever the file holds.
func openLog(options Options, opening ownlog.Record) (*log, error) {
	l := &log{options: options, instance: strings.ToLower(rand.Text()[:12]), listed: map[string]bool{}}
	opening.Kind = ownlog.Opening
	opening.Format = ownlog.Format
	opening.Server = options.Server
	opening.Tools = slices.Concat(opening.Tools, options.Covers)
	l.opening = opening

	name := "witness-" + time.Now().UTC().Format("20060102T150405Z") + "-" + l.instance + ".jsonl"
	l.path = logfile.Resolve(options.Log, name)
	var err error
	l.previous, err = l.begin(handover)
	if errors.Is(err, logfile.ErrInUse) {
		return nil, fmt.Errorf("%w; give --log a folder, and each witness has a file of its own", err)
	}
	if err != nil {
		return nil, err
	}
	if l.followsKill(l.file) {
		l.resumes = ownlog.WholeChain
	}
	if err := l.catchUp(); err != nil {
		return nil, errors.Join(err, l.close())
	}
	if l.path != options.Log {
		l.closeAbandoned()
	}
	return l, nil
}

// begin opens the file, and returns the digest in which its chain ends.
func (l *log) begin(patience time.Duration) (string, error) {
	file, err := logfile.Open(l.path, patience)
	if err != nil {
		return "", err
	}
	last, err := lastDigest(file, l.path)
	if err != nil {
		return "", errors.Join(err, file.Close())
	}
	l.file = file
	return last, nil
}

// reopen begins the file again after it was moved, emptied or deleted. The chain goes on from the
// lines that went with the old file, so an audit that lacks them knows it.
func (l *log) reopen() error {
	if l.file != nil {
		_ = l.file.Close() // Each line is written already.
		l.file = nil
	}
	if _, err := l.begin(0); err != nil {
		return err
	}
	l.options.warn("%s was moved, emptied or deleted, and is begun again", l.path)
	l.isOpen = false
	l.resumes = ownlog.MovedLog
	return nil
}

// lastDigest returns what the next record follows. A last line that a crash has torn is no part of the chain.
func lastDigest(file *logfile.File, path string) (string, error) {
	tail, err := file.Tail(maxTail)
	if err != nil {
		return "", err
	}
	tail = bytes.TrimSpace(tail)
	if len(tail) == 0 {
		return ownlog.Start, nil
	}
	for range 2 {
		start := bytes.LastIndexByte(tail, '\n') + 1
		line, err := logline.Canonical(tail[start:])
		if err == nil && gjson.GetBytes(line, ownlog.WitnessKey).Exists() {
			return chain.Digest(line), nil
		}
		if err == nil {
			break
		}
		tail = bytes.TrimSpace(tail[:start])
	}
	return "", fmt.Errorf("%s does not end in a witness's record; give --log a file of its own", path)
}

// arrive writes an arrival, and returns the request ID that it was given.
func (l *log) arrive(arrival ownlog.Record) (string, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	err := l.catchUp()
	if err == nil {
		arrival.ReceivedAt = now()
		if l.options.AssignID != nil {
			l.options.AssignID(&arrival)
		}
		err = l.write(arrival)
	}
	return arrival.RequestID, l.countLoss(err)
}

// resume writes that the call with this request ID came again.
func (l *log) resume(requestID string) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	err := l.catchUp()
	if err == nil {
		err = l.note(ownlog.Record{Kind: ownlog.Continuation, Continues: requestID})
	}
	return l.countLoss(err)
}

// list writes those of a server's tools that the log does not name yet. If that
// fails, the witness only claims less than it might.
func (l *log) list(tools []string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	tools = slices.DeleteFunc(tools, func(tool string) bool { return l.listed[tool] || tool == ownlog.AllTools })
	tools = tools[:min(len(tools), maxListed-len(l.listed))]
	if len(tools) == 0 || l.catchUp() != nil || l.note(ownlog.Record{Kind: ownlog.Listing, Tools: tools}) != nil {
		return
	}
	for _, tool := range tools {
		l.listed[tool] = true
	}
}

// pause ends the span, for a witness that may be killed next. A further call begins another.
func (l *log) pause() error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.endSpan()
}

func (l *log) close() error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.isClosed {
		return nil
	}
	err := l.endSpan()
	l.isClosed = true
	if l.file != nil {
		err = errors.Join(err, l.file.Sync(), l.file.Close())
	}
	if err != nil {
		return fmt.Errorf("the witness's log could not be closed: %w", err)
	}
	return nil
}

func (l *log) endSpan() error {
	if !l.isOpen && l.lost == 0 {
		return nil
	}
	if err := l.catchUp(); err != nil {
		return err
	}
	if err := l.note(ownlog.Record{Kind: ownlog.Closing}); err != nil {
		return err
	}
	l.isOpen = false
	return nil
}

// catchUp writes what must stand before any other record: the opening of a span, and a loss.
func (l *log) catchUp() error {
	if l.isClosed {
		return errClosed
	}
	if l.file == nil || !l.file.IsInPlace() {
		if err := l.reopen(); err != nil {
			return err
		}
	}
	if !l.isOpen {
		opening := l.opening
		opening.Tools = slices.Concat(opening.Tools, slices.Sorted(maps.Keys(l.listed)))
		opening.Resumes = l.resumes
		if err := l.note(opening); err != nil {
			return err
		}
		l.isOpen = true
		l.resumes = ""
	}
	if l.lost > 0 {
		if err := l.note(ownlog.Record{Kind: ownlog.Loss, Lost: strconv.Itoa(l.lost)}); err != nil {
			return err
		}
		l.lost = 0
	}
	return nil
}

func (l *log) countLoss(err error) error {
	if err == nil {
		return nil
	}
	if l.lost == 0 {
		l.options.warn("calls are refused, since they cannot be recorded: %v", err)
	}
	l.lost++
	return err
}

// note writes a record that is no arrival.
func (l *log) note(record ownlog.Record) error {
	record.At = now()
	record.Instance = l.instance
	return l.write(record)
}

func (l *log) write(record ownlog.Record) error {
	record.Previous = l.previous
	line, err := chain.Line(record)
	if err != nil {
		return err
	}
	if err := l.file.Append(line); err != nil {
		return err
	}
	l.previous = chain.Digest(line)
	return nil
}

func now() string {
	return time.Now().UTC().Format(ownlog.TimeLayout)
}
