package parse

import (
	"fmt"
	"slices"

	"github.com/govverify/govverify/internal/ownlog"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/hashchain"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
	"github.com/govverify/govverify/verify/internal/read/source"
)

var (
	// ownKeys mark the lines of govverify's witness, hook and run.
	ownKeys = []string{ownlog.WitnessKey, ownlog.OriginKey, ownlog.HookKey, source.RunKey}
	// origins give away a witness's arrival that has been stripped of its chain.
	origins = []string{"_meta", "X-Request-ID", "traceparent", "run", ownlog.MadeUp}
)

// readOwn reads a line that govverify wrote, and reports whether it is one. The user's descriptions
// do not apply to it, except for one that ignores it.
func (p *Parser) readOwn(o jsonscan.Scanned) bool {
	ignores := func(d *source.Description) bool { return d.Ignores && p.selects(o, d) }
	isStripped := hashchain.IsArrival(o) && slices.Contains(origins, string(jsonscan.Text(o.Get(ownlog.OriginKey))))
	isWitnessed := isStripped || !jsonscan.IsEmpty(o.Get(ownlog.WitnessKey))
	isOfRun := !jsonscan.IsEmpty(o.Get(source.RunKey))
	if p.file.IsContext || !isWitnessed && !isOfRun && !hashchain.IsHook(o) {
		return false
	}
	isIgnored := slices.ContainsFunc(p.file.Descriptions, ignores)
	if (isWitnessed || !isOfRun) && p.Links != nil {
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
	default:
		p.readHooked(o)
	}
	return true
}

// asked is the status of a decision that leaves a call to the user.
var asked = []byte(`"` + model.Asked + `"`)

func (p *Parser) readHooked(o jsonscan.Scanned) {
	if !jsonscan.IsEmpty(o.Get(ownlog.PreviousKey)) {
		p.keepChained(o)
	}
	event := ownlog.Event(jsonscan.Text(o.Get(ownlog.HookKey)))
	switch {
	case event == ownlog.Unfinished:
		p.readNote(o)
	case p.draft.Values.Has(model.Invoked):
		p.emit(o, source.Hook, 1<<model.Receipt, nil)
	case event == ownlog.PermissionRequest:
		p.draft.Set(model.Status, asked)
		p.emit(o, source.Prompt, 1<<model.Decision, nil)
	case event == ownlog.Transcript || event == ownlog.PermissionDenied:
		// A row of a transcript may be logged again, with the same time.
		p.emit(o, source.Prompt, 1<<model.Decision, o.Get("timestamp"))
	default:
		isHeeded := jsonscan.IsEmpty(o.Get("ignored_because"))
		if isHeeded && string(jsonscan.Text(o.Get("decision"))) == ownlog.Ask {
			p.draft.Set(model.Status, asked)
		}
		p.emit(o, source.Hook, 1<<model.Decision, nil)
	}
}

// readNote counts a line that tells of the recorder, and of no call.
func (p *Parser) readNote(o jsonscan.Scanned) {
	p.tally.Read++
	p.accounted++
	p.noteSecrets(o.Text)
}

func (p *Parser) readWitnessed(o jsonscan.Scanned) {
	p.keepChained(o)
	format := string(jsonscan.Text(o.Get("format")))
	switch {
	case hashchain.IsArrival(o):
		if string(jsonscan.Text(o.Get(ownlog.OriginKey))) == ownlog.MadeUp {
			p.draft.Drop(1 << model.RequestID)
		}
		p.draft.Set(model.Invoked, yes)
		// No two lines of a chain are alike, so one that comes again is a copy.
		p.emit(o, source.Witness, 1<<model.Arrival, o.Get(ownlog.PreviousKey))
	case !jsonscan.IsEmpty(o.Get("format")) && format != ownlog.Format:
		p.accounted++
		p.unreadable(o.Text, fmt.Sprintf("it opens a witness's log of format %q; upgrade govverify", format), true)
	default:
		p.readNote(o)
	}
}

// keepChained takes from the draft what a shipper has added to a line, since the chain does not vouch for that.
func (p *Parser) keepChained(o jsonscan.Scanned) {
	if p.depth == 0 {
		return
	}
	whole := o
	isAdded := func(m jsonscan.Member) bool { return !hashchain.HasKey(whole, m.Key(o.Text)) }
	o.Members = slices.DeleteFunc(slices.Clone(o.Members), isAdded)
	p.draft.Reset()
	p.collect(o, model.AllFields, "")
}
