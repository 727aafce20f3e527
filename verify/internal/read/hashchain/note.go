package hashchain

import (
	"bytes"
	"crypto/sha256"
	"strconv"
	"strings"

	"github.com/govverify/govverify/verify/internal/read/jsonscan"
)

// A note is a line that tells of the witness itself.
type note struct {
	kind   string
	line   int
	time   int64
	tools  []string
	server string
	// post is as in a Span.
	post string
	lost int
	// isIntact says that a closing line fits its own digest.
	isIntact bool
}

// The kinds of note.
const (
	opening = "open"
	listing = "tools"
	loss    = "loss"
	closing = "close"
)

func newNote(line Line, at int64) *note {
	o := line.Object
	n := &note{kind: text(o, KindKey), line: line.Number, time: at}
	switch n.kind {
	case opening, listing:
		n.server = text(o, "server")
		n.post = text(o, "upstream")
		// A program's name, such as npx, does not say which server it ran.
		if !strings.Contains(n.post, "://") {
			n.post = text(o, "instance")
		}
		tools := jsonscan.Embedded(o.Get("tools"))
		if bytes.HasPrefix(tools, []byte("[")) {
			for _, tool := range jsonscan.Elements(tools) {
				n.tools = append(n.tools, string(jsonscan.Text(tool)))
			}
		}
	case loss:
		n.lost, _ = strconv.Atoi(text(o, "lost")) // A count that was changed breaks the chain.
	case closing:
		n.isIntact = parseDigest(o.Get(ChecksumKey)) == sha256.Sum256(restore(o, line.IsShipped, ChecksumKey))
	default:
		return nil
	}
	return n
}

func text(o jsonscan.Scanned, key string) string { return string(jsonscan.Text(o.Get(key))) }
