// Package hashchain checks the logs that a witness and a hook write, in which each line holds
// the SHA-256 of the line before. Package ownlog is the format.
//
// A Collector turns lines into links, on any core. A Follower strings one file's links
// into stretches, in the file's order. Check joins the stretches of all files, so a log
// may be split in any way, and says what each file covers and what is wrong with it.
//
// A line that stands bare in a file must be in its place, and have no key added. One
// that a shipper has wrapped may come in any order, twice, and among other keys.
package hashchain

import (
	"crypto/sha256"
	"encoding/hex"
	"sync"
	"time"

	"github.com/govverify/govverify/internal/ownlog"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
)

// keys are all that the two formats have.
var keys = sync.OnceValue(ownlog.Keys)

// HasKey reports whether a key is one that the writer of a line writes.
func HasKey(o jsonscan.Scanned, key []byte) bool {
	writers := keys()[string(key)]
	if writers.Hook == writers.Witness {
		return writers.Hook
	}
	return writers.Hook == IsHook(o)
}

// IsHook reports whether a line is a hook's.
func IsHook(o jsonscan.Scanned) bool { return !jsonscan.IsEmpty(o.Get(ownlog.HookKey)) }

// A digest is the SHA-256 of a line. The first line of a log follows the zero digest.
type digest [sha256.Size]byte

// noDigest stands for one that is missing. No line has it.
var noDigest = digest{1}

// A link is what the chain needs of one line.
type link struct {
	line             int
	previous, digest digest
	isShipped        bool
	isHook           bool
	// isChanged says that a hook's line does not fit its own digest. Only one that nothing follows is checked.
	isChanged bool
	// strangers counts the lines before it that are no links, in its chunk and later in its file.
	// For a witness these are arrivals, and for a hook they are a hook's lines.
	strangers int
	// time is 0 if it cannot be read.
	time int64
	// note is nil for an arrival or a continuation.
	note *note
}

// A Line is a witness's or a hook's record, where a parser has found it.
type Line struct {
	Object jsonscan.Scanned
	Number int
	// IsShipped says that it lay inside a shipper's wrapper.
	IsShipped bool
	// IsIgnored says that the user has set it aside, so that it gives no record.
	IsIgnored bool
	// Arrivals counts those that its chunk has given so far, of any producer.
	Arrivals int
}

// A Collector gathers the links of one chunk. It is not safe for concurrent use.
type Collector struct {
	links    []link
	arrivals int
	// unchained counts a hook's lines that hold no digest, as earlier versions wrote them.
	unchained int
	// last is the text of the last link, whose digest is not yet known to be that of the line as it was written.
	last []byte
}

// Add takes a line, before it is counted as an arrival.
func (c *Collector) Add(line Line) {
	o := line.Object
	l := link{line: line.Number, isShipped: line.IsShipped, strangers: line.Arrivals - c.arrivals}
	l.digest = sha256.Sum256(o.Text)
	l.previous = parseDigest(o.Get(ownlog.PreviousKey))
	switch {
	case IsHook(o) && jsonscan.IsEmpty(o.Get(ownlog.PreviousKey)):
		c.unchained++
		return
	case IsHook(o):
		l.isHook = true
		l.strangers = c.unchained
		if text(o, ownlog.HookKey) == string(ownlog.Unfinished) {
			l.note = &note{kind: unfinished, line: line.Number, time: parseTime(o.Get("timestamp"))}
		}
	case IsArrival(o):
		l.time = parseTime(o.Get("received_at"))
		if !line.IsIgnored {
			c.arrivals++
		}
	default:
		l.time = parseTime(o.Get("at"))
		l.note = newNote(line, l.time)
	}
	// Most lines are as they were written, which the next one shows at no cost.
	if len(c.links) > 0 && c.links[len(c.links)-1].digest != l.previous {
		c.restoreLast()
	}
	c.links = append(c.links, l)
	c.last = append(c.last[:0], o.Text...)
}

func (c *Collector) restoreLast() {
	last := &c.links[len(c.links)-1]
	o := jsonscan.Scan(c.last)
	last.digest = sha256.Sum256(restore(o, last.isShipped, ""))
	last.isChanged = last.isHook && !fitsOwnDigest(o, last.isShipped)
}

// A Batch is the links of one chunk.
type Batch struct {
	links     []link
	strangers int
	unchained int
}

// Take empties the collector, at the end of a chunk that gave so many arrivals in all.
func (c *Collector) Take(arrivals int) Batch {
	if len(c.links) > 0 {
		c.restoreLast()
	}
	batch := Batch{links: c.links, strangers: arrivals - c.arrivals, unchained: c.unchained}
	c.unchained = 0
	c.links = nil
	c.arrivals = 0
	return batch
}

// IsArrival reports whether a witness's line tells of a call, even if its kind has been taken out.
func IsArrival(o jsonscan.Scanned) bool { return !jsonscan.IsEmpty(o.Get("received_at")) }

// parseDigest returns the digest that a JSON string holds, or else noDigest.
func parseDigest(raw []byte) (d digest) {
	digits := jsonscan.Text(raw)
	if len(digits) != hex.EncodedLen(len(d)) {
		return noDigest
	}
	if _, err := hex.Decode(d[:], digits); err != nil {
		return noDigest
	}
	return d
}

func parseTime(raw []byte) int64 {
	at, err := time.Parse(time.RFC3339Nano, string(jsonscan.Text(raw)))
	if err != nil {
		return 0
	}
	return at.UnixNano()
}
