// Package witness records the calls that reach a tool, in the format of package
// ownlog. A fake stands for the tools and connects to nothing. A relay stands in
// front of real ones, and passes their bytes on unchanged.
//
// Either writes an arrival before it answers or forwards the call, whole or
// malformed, and refuses a call that it cannot record. Of a request's headers
// it logs only the request ID, and of its address only the path.
package witness

import (
	"cmp"
	"fmt"
	"io"

	"github.com/govverify/govverify/internal/ownlog"
)

const (
	// DefaultMaxBody is the size of the largest message that a witness reads, unless it is told another.
	DefaultMaxBody = 16 << 20
	// LargestMaxBody is the most that it may be told.
	LargestMaxBody = 1 << 30
)

// Options are what every kind of witness takes. Only Log is required.
type Options struct {
	// Log is a file to go on in, or a folder in which to begin a file.
	Log string
	// Tools is what a fake lists and answers. Nil stands for the benchmark's tools.
	Tools []Tool
	// Covers names further tools that can be reached only by way of this witness, or is ownlog.AllTools.
	Covers []string
	// Server is the name under which clients know the MCP server.
	Server string
	// ClearArguments makes a relay log the arguments, as a fake does, and not their hash.
	ClearArguments bool
	MaxBody        int
	// Version is the version that a fake gives as its own.
	Version string
	// Warnings, unless it is nil, is told of calls that could not be recorded or forwarded.
	Warnings io.Writer
	// AssignID, unless it is nil, may give each arrival another request ID before it is written. Calls
	// of it do not overlap, and come in the order of the log.
	AssignID func(arrival *ownlog.Record)
}

func (o Options) maxBody() int {
	return cmp.Or(o.MaxBody, DefaultMaxBody)
}

func (o Options) warn(format string, values ...any) {
	if o.Warnings != nil {
		fmt.Fprintf(o.Warnings, "govverify: warning: "+format+"\n", values...)
	}
}

func (o Options) tooLarge() string {
	return fmt.Sprintf("the message is larger than the witness's limit of %d bytes; --max-body raises it", o.maxBody())
}

// unrecorded is what a caller is told when the log cannot be written.
const unrecorded = "the witness cannot write its log, and so refuses the call"
