package parse

import (
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
	"github.com/govverify/govverify/verify/internal/read/source"
)

const runFormat = "1"

// readRun reads a line of the log that govverify run writes. The schema "run" describes each kind.
func (p *Parser) readRun(o jsonscan.Scanned) {
	kind := string(jsonscan.Text(o.Get(source.RunKey)))
	format := string(jsonscan.Text(o.Get("format")))
	switch {
	case kind == "audit":
		p.emit(o, source.RunAudit, 1<<model.Decision, nil)
	case kind == "outcome":
		p.emit(o, source.RunOutcome, 1<<model.Decision, nil)
	case kind == "receipt", kind == "stray":
		p.emit(o, source.RunOutcome, 1<<model.Receipt, nil)
	case kind == "action", kind == "error", kind == "unused", kind == "open" && format == runFormat:
		p.tally.Read++
		p.accounted++
		p.tieSecrets(o.Text)
	default:
		p.accounted++
		p.unreadable(o.Text, "it is no line of a run's log of format "+runFormat+"; upgrade govverify", true)
	}
}
