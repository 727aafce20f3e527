// Package hashchain checks the logs that a witness writes, in which each line holds the
// SHA-256 of the line before. The schema "witness" is the format.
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
	"slices"
	"time"

	"github.com/govverify/govverify/verify/internal/read/jsonscan"
)

const (
	// KindKey is the key of a line's kind.
	KindKey = "govverify_witness"
	// OriginKey is the key that says where an arrival's request ID came from.
	OriginKey = "id_from"
	// Format is the version of the format that can be read.
	Format = "1"

	// PreviousKey is the key of the digest of the line before.
	PreviousKey = "previous_sha256"
	// ChecksumKey is the key of a line's own digest.
	ChecksumKey = "own_sha256"
)

// keys are all that the format has.
var keys = []string{
	KindKey, PreviousKey, ChecksumKey, OriginKey, "received_at", "request_id", "tool", "arguments", "arguments_hash",
	"other_hashes", "session_id", "sent_id", "run_id", "scenario_id", "route", "malformed", "refused",
	"at", "instance", "format", "mode", "upstream", "server", "tools", "continues", "lost",
}

// HasKey reports whether a key is one that a witness writes.
func HasKey(key []byte) bool { return slices.Contains(keys, string(key)) }

// A digest is the SHA-256 of a line. The first line of a log follows the zero digest.
type digest [sha256.Size]byte

// noDigest stands for one that is missing. No line has it.
var noDigest = digest{1}

// A link is what the chain needs of one line.
type link struct {
	line             int
	previous, digest digest
	isShipped        bool
	// strangers counts the arrivals before it that are no links: in its chunk, and later in its file.
	strangers int
	// time is 0 if it cannot be read.
	time int64
	// note is nil for an arrival or a continuation.
	note *note
}

// A Line is a witness's record, where a parser has found it.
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
	// last is the text of the last link, whose digest is not yet known to be that of the line as it was written.
	last []byte
}

// Add takes a line, before it is counted as an arrival.
func (c *Collector) Add(line Line) {
	o := line.Object
	l := link{line: line.Number, isShipped: line.IsShipped, strangers: line.Arrivals - c.arrivals}
	l.digest = sha256.Sum256(o.Text)
	l.previous = parseDigest(o.Get(PreviousKey))
	l.time = parseTime(o.Get("received_at"))
	if IsArrival(o) && !line.IsIgnored {
		c.arrivals++
	}
	if !IsArrival(o) {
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
	last.digest = sha256.Sum256(restore(jsonscan.Scan(c.last), last.isShipped, ""))
}

// A Batch is the links of one chunk.
type Batch struct {
	links     []link
	strangers int
}

// Take empties the collector, at the end of a chunk that gave so many arrivals in all.
func (c *Collector) Take(arrivals int) Batch {
	if len(c.links) > 0 {
		c.restoreLast()
	}
	batch := Batch{links: c.links, strangers: arrivals - c.arrivals}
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
