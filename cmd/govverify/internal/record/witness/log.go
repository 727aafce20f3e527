package witness

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/govverify/govverify/cmd/govverify/internal/record/chain"
	"github.com/govverify/govverify/cmd/govverify/internal/record/logfile"
	"github.com/govverify/govverify/verify"
)

const (
	// handover is how long a witness waits for one that is still closing the same log.
	handover = time.Second
	// maxTail holds a torn line and the whole line before it.
	maxTail = 4 * maxClearArguments
	// maxListed bounds the tools that a relay learns from its server.
	maxListed  = 10_000
	timeLayout = "2006-01-02T15:04:05.000000Z"
)

var errClosed = errors.New("the witness has stopped")

// A log writes the chain. It is safe for concurrent use.
type log struct {
	options  Options
	opening  chain.Record
	instance string

	mutex    sync.Mutex
	file     *logfile.File // It is nil once the log is closed.
	previous string
	// isOpen says that the last opening record has no closing record yet.
	isOpen bool
	// lost counts the calls that were refused since a record could last be written.
	lost   int
	listed map[string]bool
}

// openLog writes an opening record, after whatever the file holds.
func openLog(options Options, opening chain.Record) (*log, error) {
	l := &log{options: options, instance: strings.ToLower(rand.Text()[:12]), listed: map[string]bool{}}
	opening.Kind = chain.Opening
	opening.Format = chain.Format
	opening.Server = options.Server
	opening.Tools = slices.Concat(opening.Tools, options.Covers)
	l.opening = opening

	name := "witness-" + time.Now().UTC().Format("20060102T150405Z") + "-" + l.instance + ".jsonl"
	path := logfile.Resolve(options.Log, name)
	var err error
	l.file, err = logfile.Open(path, handover)
	if errors.Is(err, logfile.ErrInUse) {
		return nil, fmt.Errorf("%w; give --log a folder, and each witness has a file of its own", err)
	}
	if err != nil {
		return nil, err
	}
	l.previous, err = lastDigest(l.file, path)
	if err == nil {
		err = l.catchUp()
	}
	if err != nil {
		return nil, errors.Join(err, l.file.Close())
	}
	return l, nil
}

// lastDigest returns what the next record follows. A last line that a crash has torn is no part of the chain.
func lastDigest(file *logfile.File, path string) (string, error) {
	tail, err := file.Tail(maxTail)
	if err != nil {
		return "", err
	}
	tail = bytes.TrimSpace(tail)
	if len(tail) == 0 {
		return chain.Start, nil
	}
	for range 2 {
		start := bytes.LastIndexByte(tail, '\n') + 1
		line, err := verify.CanonicalJSON(tail[start:])
		if err == nil && gjson.GetBytes(line, chain.KindKey).Exists() {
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
func (l *log) arrive(arrival chain.Record) (string, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	err := l.catchUp()
	if err == nil {
		arrival.ReceivedAt = now()
		if l.options.Tie != nil {
			l.options.Tie(&arrival)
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
		err = l.note(chain.Record{Kind: chain.Continuation, Continues: requestID})
	}
	return l.countLoss(err)
}

// list writes those of a server's tools that the log does not name yet. If that
// fails, the witness only claims less than it might.
func (l *log) list(tools []string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	tools = slices.DeleteFunc(tools, func(tool string) bool { return l.listed[tool] || tool == chain.AllTools })
	tools = tools[:min(len(tools), maxListed-len(l.listed))]
	if len(tools) == 0 || l.catchUp() != nil || l.note(chain.Record{Kind: chain.Listing, Tools: tools}) != nil {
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
	if l.file == nil {
		return nil
	}
	err := errors.Join(l.endSpan(), l.file.Sync(), l.file.Close())
	l.file = nil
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
	if err := l.note(chain.Record{Kind: chain.Closing}); err != nil {
		return err
	}
	l.isOpen = false
	return nil
}

// catchUp writes what must stand before any other record: the opening of a span, and a loss.
func (l *log) catchUp() error {
	if l.file == nil {
		return errClosed
	}
	if !l.isOpen {
		if err := l.note(l.opening); err != nil {
			return err
		}
		l.isOpen = true
	}
	if l.lost > 0 {
		if err := l.note(chain.Record{Kind: chain.Loss, Lost: strconv.Itoa(l.lost)}); err != nil {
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
func (l *log) note(record chain.Record) error {
	record.At = now()
	record.Instance = l.instance
	return l.write(record)
}

func (l *log) write(record chain.Record) error {
	record.Previous = l.previous
	line, err := record.Line()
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
	return time.Now().UTC().Format(timeLayout)
}
