package catalogue

import (
	"cmp"

	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/phrase"
)

// Noun names one record of a role in a sentence.
func Noun(r model.Role) string {
	if r == model.Arrival {
		return "arrival"
	}
	return r.String()
}

// ToolName names a record's tool in a sentence.
func ToolName(r *model.Record) string { return cmp.Or(r.Event.Tool, "the call") }

// ActorName names a call's actor in a sentence.
func ActorName(c *calls.Call) string { return cmp.Or(c.Who().User, "an unnamed caller") }

// Says puts what a record says into words.
func Says(r *model.Record) string {
	e := r.Event
	switch {
	case e.Role == model.Decision:
		words := [...]string{"no readable decision", "allowed", "denied", "held for approval", "met no objection"}
		return words[e.Effect] + phrase.Aside(e.Reason)
	case e.Role == model.Receipt:
		return [...]string{"outcome unknown", "invoked", "not invoked"}[e.Effect] + phrase.Aside(e.Status)
	case e.Effect == model.Unknown:
		return "may have reached the tool" + phrase.Aside(e.Status)
	}
	return [...]string{model.Yes: "reached the tool", model.No: "stopped short of the tool"}[e.Effect]
}
