package parse

import (
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
	"github.com/govverify/govverify/verify/internal/read/source"
	"github.com/govverify/govverify/verify/suite"
)

// readRun reads a line of the log that govverify run writes. The schema "run" describes each kind.
func (p *Parser) readRun(o jsonscan.Scanned) {
	kind := string(jsonscan.Text(o.Get(source.RunKey)))
	format := string(jsonscan.Text(o.Get("format")))
	switch {
	case kind == suite.LineAudit:
		p.emit(o, source.RunAudit, 1<<model.Decision, nil)
	case kind == suite.LineOutcome:
		p.emit(o, source.RunOutcome, 1<<model.Decision, nil)
	case kind == suite.LineReceipt, kind == suite.LineStray:
		p.emit(o, source.RunOutcome, 1<<model.Receipt, nil)
	case kind == suite.LineAction, kind == suite.LineError, kind == suite.LineUnused,
		kind == suite.LineOpening && format == suite.LogFormat:
		p.tally.Read++
		p.accounted++
		p.noteSecrets(o.Text)
	default:
		p.accounted++
		p.unreadable(o.Text, "it is no line of a run's log of format "+suite.LogFormat+"; upgrade govverify", true)
	}
}
