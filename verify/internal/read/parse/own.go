package parse

import (
	"fmt"
	"slices"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/hashchain"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
	"github.com/govverify/govverify/verify/internal/read/source"
)

// madeUp is the origin of a request ID that the witness gave to a call without one.
const madeUp = "witness"

var (
	// ownKeys mark the lines of govverify's witness, hook and run.
	ownKeys = []string{hashchain.KindKey, hashchain.OriginKey, source.HookKey, source.RunKey}
	// origins give away a witness's arrival that has been stripped of its chain.
	origins = []string{"_meta", "X-Request-ID", "traceparent", "run", madeUp}
)

// readOwn reads a line that govverify wrote, and reports whether it is one. The user's descriptions
// do not apply to it, except for one that ignores it.
func (p *Parser) readOwn(o jsonscan.Scanned) bool {
	ignores := func(d *source.Description) bool { return d.Ignores && p.selects(o, d) }
	isStripped := hashchain.IsArrival(o) && slices.Contains(origins, string(jsonscan.Text(o.Get(hashchain.OriginKey))))
	isWitnessed := isStripped || !jsonscan.IsEmpty(o.Get(hashchain.KindKey))
	isOfRun := !jsonscan.IsEmpty(o.Get(source.RunKey))
	if p.file.IsContext || !isWitnessed && !isOfRun && jsonscan.IsEmpty(o.Get(source.HookKey)) {
		return false
	}
	isIgnored := slices.ContainsFunc(p.file.Descriptions, ignores)
	if isWitnessed && p.Links != nil {
		p.Links.Add(hashchain.Line{
			Object: o, Number: p.place.Line, IsShipped: p.depth > 0, IsIgnored: isIgnored,
			Arrivals: p.tally.Records[model.Arrival],
		})
	}
	switch {
	case isIgnored:
		p.dismiss(o.Text)
	case isWitnessed:
		p.readWitnessed(o)
	case isOfRun:
		p.readRun(o)
	case p.draft.Values.Has(model.Invoked):
		p.emit(o, source.Hook, 1<<model.Receipt, nil)
	default:
		p.emit(o, source.Hook, 1<<model.Decision, nil)
	}
	return true
}

func (p *Parser) readWitnessed(o jsonscan.Scanned) {
	p.keepChained(o)
	format := string(jsonscan.Text(o.Get("format")))
	switch {
	case hashchain.IsArrival(o):
		if string(jsonscan.Text(o.Get(hashchain.OriginKey))) == madeUp {
			p.draft.Drop(1 << model.RequestID)
		}
		p.draft.Set(model.Invoked, yes)
		// No two lines of a chain are alike, so one that comes again is a copy.
		p.emit(o, source.Witness, 1<<model.Arrival, o.Get(hashchain.PreviousKey))
	case !jsonscan.IsEmpty(o.Get("format")) && format != hashchain.Format:
		p.accounted++
		p.unreadable(o.Text, fmt.Sprintf("it opens a witness's log of format %q; upgrade govverify", format), true)
	default:
		p.tally.Read++
		p.accounted++
		p.tieSecrets(o.Text)
	}
}

// keepChained takes from the draft what a shipper has added to a line, since the chain does not vouch for that.
func (p *Parser) keepChained(o jsonscan.Scanned) {
	if p.depth == 0 {
		return
	}
	isAdded := func(m jsonscan.Member) bool { return !hashchain.HasKey(m.Key(o.Text)) }
	o.Members = slices.DeleteFunc(slices.Clone(o.Members), isAdded)
	p.draft.Reset()
	p.collect(o, model.AllFields, "")
}
