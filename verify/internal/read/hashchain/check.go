package hashchain

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"github.com/govverify/govverify/internal/ownlog"
)

// MaxLines bounds the faults of each kind that are kept for a file.
const MaxLines = 20

// A FaultKind says what is wrong with a log.
type FaultKind uint8

// The faults. The first five break the chain, and the others leave it unproven.
const (
	Unlinked   FaultKind = iota // The line does not follow the Other one.
	Headless                    // The line follows one that is in no file.
	Moved                       // The line follows the Other one, which stands elsewhere in its file.
	Changed                     // The last line does not fit its own digest.
	Intruded                    // A record that is no link stands before the line.
	Unclosed                    // Nothing follows the line, which is no closing one.
	Restarted                   // The line opens a span, and the one before was not closed.
	Lost                        // The line says that Other calls could not be recorded.
	Begun                       // The line begins a log again whose earlier part is in no file.
	Unfinished                  // The line stands for a hook whose answer was not logged.
	Scattered                   // From the line on, the file is in too many pieces to be checked.
)

// A Fault is one thing that is wrong with a file.
type Fault struct {
	Kind        FaultKind
	Line, Other int
	// Time, unless it is 0, is when a fault ended that has no bearing on later calls.
	Time int64
}

// Breaks reports whether the log was changed after it was written.
func (f Fault) Breaks() bool { return f.Kind <= Intruded }

// A Span is a time in which a witness is known to have watched.
type Span struct {
	// From and To are nanoseconds since 1970. Both are 0 if the opening line is missing.
	From, To int64
	Tools    []string
	// Server is the MCP server's name, if the witness was told it.
	Server string
	// Upstream is equal for the spans that are known to have stood before the same tools.
	Upstream string
}

// A Log is what one file holds of a chained log. It has a span if it has any line of a witness.
type Log struct {
	Spans []*Span
	// Faults is in the order of the lines.
	Faults []Fault
}

// A part is a stretch among those of all files.
type part struct {
	*stretch
	log *Log
	// followers go on from its last line. Where there are several, a file has been copied.
	followers []*part
	// isFollowed says that some part goes on from its last line, or from a copy of that.
	isFollowed bool
}

// Check returns what each file holds, once all its batches have been added.
func Check(files []*Follower) []Log {
	logs := make([]Log, len(files))
	var parts []*part
	for i, f := range files {
		for _, s := range slices.SortedFunc(maps.Keys(f.stretches), compareStretches) {
			parts = append(parts, &part{stretch: s, log: &logs[i]})
		}
		if f.overflow > 0 {
			logs[i].add(Fault{Kind: Scattered, Line: f.overflow})
		}
	}
	for _, root := range join(parts) {
		walk(root)
	}
	for i := range logs {
		slices.SortStableFunc(logs[i].Faults, func(a, b Fault) int { return a.Line - b.Line })
	}
	return logs
}

func compareStretches(a, b *stretch) int {
	byDigest := bytes.Compare(a.first.digest[:], b.first.digest[:])
	return cmp.Or(a.first.line-b.first.line, byDigest, a.last.line-b.last.line)
}

// join gives each part its followers, and returns those that follow none.
func join(parts []*part) (roots []*part) {
	byLast := map[digest][]*part{}
	wanted := map[digest]bool{}
	for _, p := range parts {
		byLast[p.last.digest] = append(byLast[p.last.digest], p)
		wanted[p.first.previous] = true
	}
	for i, p := range parts {
		p.isFollowed = p.isFollowed || wanted[p.last.digest]
		ends := byLast[p.first.previous]
		switch {
		case len(ends) > 0:
			before := ends[0]
			if before.log == p.log && !p.first.isShipped {
				p.log.add(Fault{Kind: Moved, Line: p.first.line, Other: before.last.line})
			}
			before.followers = append(before.followers, p)
		case p.first.previous == digest{}:
			roots = append(roots, p)
		case p.first.note != nil && p.first.note.resumes == ownlog.MovedLog:
			p.log.add(Fault{Kind: Begun, Line: p.first.line, Time: p.first.time})
			roots = append(roots, p)
		case i > 0 && parts[i-1].log == p.log && !p.first.isShipped:
			// The part before it is not also unclosed, so that one edit is one fault.
			p.log.add(Fault{Kind: Unlinked, Line: p.first.line, Other: min(parts[i-1].last.line, p.first.line-1)})
			parts[i-1].isFollowed = true
			roots = append(roots, p)
		default:
			p.log.add(Fault{Kind: Headless, Line: p.first.line})
			roots = append(roots, p)
		}
	}
	return roots
}

// walk reads the notes of a root and of all that follows it.
func walk(root *part) {
	type step struct {
		part *part
		// open is the span that the part begins in, or nil.
		open *Span
	}
	for steps := []step{{part: root}}; len(steps) > 0; steps = steps[1:] {
		p := steps[0].part
		open := p.read(steps[0].open)
		for _, follower := range p.followers {
			steps = append(steps, step{part: follower, open: open})
		}
		isClosed := p.last.note != nil && p.last.note.kind == ownlog.Closing
		switch {
		case p.isFollowed:
		case p.last.isChanged:
			p.log.add(Fault{Kind: Changed, Line: p.last.line})
		case !isClosed && !p.last.isHook:
			p.log.add(Fault{Kind: Unclosed, Line: p.last.line})
		}
	}
}

// read notes a part's spans and faults, and returns the span that it ends in.
func (p *part) read(open *Span) *Span {
	if open != nil {
		p.log.Spans = append(p.log.Spans, open)
	}
	for _, line := range p.intruded {
		p.log.add(Fault{Kind: Intruded, Line: line})
	}
	for _, n := range p.notes {
		open = p.log.readNote(n, open)
	}
	open.reach(p.last.time)
	if len(p.log.Spans) == 0 && !p.last.isHook {
		p.log.Spans = append(p.log.Spans, &Span{})
	}
	return open
}

func (l *Log) readNote(n *note, open *Span) *Span {
	switch n.kind {
	case unfinished:
		l.add(Fault{Kind: Unfinished, Line: n.line, Time: n.time})
	case ownlog.Opening:
		if n.resumes == ownlog.MovedLog {
			open.reach(n.time)
		} else if open != nil && n.resumes != ownlog.WholeChain {
			l.add(Fault{Kind: Restarted, Line: n.line, Time: n.time})
		}
		open = &Span{From: n.time, Tools: n.tools, Server: n.server, Upstream: n.upstream}
		l.Spans = append(l.Spans, open)
	case ownlog.Listing:
		if open != nil {
			open.Tools = append(open.Tools, n.tools...)
		}
	case ownlog.Loss:
		l.add(Fault{Kind: Lost, Line: n.line, Other: n.lost, Time: n.time})
	case ownlog.Closing:
		if !n.isIntact {
			l.add(Fault{Kind: Changed, Line: n.line})
		}
		open.reach(n.time)
		return nil
	}
	open.reach(n.time)
	return open
}

// reach notes that the witness was still there at a time. The span may be nil.
func (s *Span) reach(at int64) {
	if s != nil {
		s.To = max(s.To, at)
	}
}

func (l *Log) add(fault Fault) {
	alike := 0
	for _, f := range l.Faults {
		if f.Kind == fault.Kind {
			alike++
		}
	}
	if alike < MaxLines {
		l.Faults = append(l.Faults, fault)
	}
}
