package hashchain

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/govverify/govverify/internal/ownlog"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
)

// A note is a line that tells of the witness itself.
type note struct {
	kind   ownlog.Kind
	line   int
	time   int64
	tools  []string
	server string
	// upstream is as in a Span.
	upstream string
	lost     int
	// resumes is why an opening line follows a span that was not closed.
	resumes string
	// isIntact says that a closing line fits its own digest.
	isIntact bool
}

// unfinished is the kind of the one note that a hook writes.
const unfinished = ownlog.Kind(ownlog.Unfinished)

func newNote(line Line, at int64) *note {
	o := line.Object
	n := &note{kind: ownlog.Kind(text(o, ownlog.WitnessKey)), line: line.Number, time: at}
	switch n.kind {
	case ownlog.Opening, ownlog.Listing:
		n.resumes = text(o, "resumes")
		n.server = text(o, "server")
		n.upstream = text(o, "upstream")
		// A program's name, such as npx, does not say which server it ran.
		if !strings.Contains(n.upstream, "://") {
			n.upstream = text(o, "instance")
		}
		tools := jsonscan.Embedded(o.Get("tools"))
		if bytes.HasPrefix(tools, []byte("[")) {
			for _, tool := range jsonscan.Elements(tools) {
				n.tools = append(n.tools, string(jsonscan.Text(tool)))
			}
		}
	case ownlog.Loss:
		n.lost, _ = strconv.Atoi(text(o, "lost")) // A count that was changed breaks the chain.
	case ownlog.Closing:
		n.isIntact = fitsOwnDigest(o, line.IsShipped)
	default:
		return nil
	}
	return n
}

func text(o jsonscan.Scanned, key string) string { return string(jsonscan.Text(o.Get(key))) }
