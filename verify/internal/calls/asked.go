package calls

import (
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
)

// shortenedName is the length from which an agent may have cut short the name of a server and its tool.
const shortenedName = 56

// standsForAllow reports whether a record is the receipt of a product that logs no decision where it needs none.
func standsForAllow(r *model.Record) bool {
	return r.Event.Producer.SkipsAllows && isReceipt(r) && !IsNo(r)
}

func sameProduct(a, b *model.Record) bool { return a.Event.Producer.Name == b.Event.Producer.Name }

// isAgentsOwn reports whether a record of context is of a product that has a record of the call too.
func (c *Call) isAgentsOwn(context *model.Record) bool {
	return slices.ContainsFunc(c.Records, func(r *model.Record) bool { return sameProduct(r, context) })
}

// askedTool returns the tool and the server that the model asked for, if the agent's own log has that as
// context. It is often all that names the tool of a denied call.
func (c *Call) askedTool() (tool, server string) {
	for _, asked := range c.Context {
		if asked.Event.Tool != "" && c.isAgentsOwn(asked) {
			return asked.Event.Tool, asked.Event.Server
		}
	}
	return "", ""
}

// AskedFor returns the records, other than decisions, in which the agent names the MCP tool that it meant to call.
func (c *Call) AskedFor() (asked []*model.Record) {
	for _, r := range slices.Concat(c.Context, c.Receipts) {
		e := r.Event
		isNamed := e.Tool != "" && e.Server != "" && len(e.Server)+len(e.Tool) < shortenedName
		if isNamed && (standsForAllow(r) || e.Role == model.Context && c.isAgentsOwn(r)) {
			asked = append(asked, r)
		}
	}
	return asked
}

// SameToModel reports whether two names may be one as a model is told it, since agents replace punctuation.
func SameToModel(a, b string) bool { return a == b || modelName(a) == modelName(b) }

func modelName(name string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, name)
}

// Misrouted returns an arrival at the witness of another MCP server than the call's, and the two servers.
// A witness's name for its server counts only once calls under that name have arrived, and so shown it to be
// the agent's too.
func (c *Call) Misrouted() (arrival *model.Record, meant, reached string) {
	if len(c.Evidence.Witnesses.Declaring) == 0 {
		return nil, "", ""
	}
	_, meant = c.toolAndServer()
	for _, r := range c.Arrivals {
		covers := c.Evidence.FileOf(r).Covers
		isMeant := func(post evidence.Coverage) bool {
			return post.Includes(r.Time) && (post.Server == "" || SameToModel(post.Server, meant))
		}
		if meant == "" || slices.ContainsFunc(covers, isMeant) {
			continue
		}
		for _, post := range covers {
			served := toolFact{kind: servesServer, witness: witnessID{file: r.Place.File, post: post.Post}, name: post.Server}
			if post.Includes(r.Time) && c.Assumed.toolFacts[served] {
				return r, meant, post.Server
			}
		}
	}
	return nil, "", ""
}

// withoutQuotes drops the denials that were read from what may be the tool's own output, where their
// product says elsewhere that the call ran.
func withoutQuotes(records []*model.Record) []*model.Record {
	first := slices.IndexFunc(records, mayQuoteTool)
	if first < 0 {
		return records
	}
	saysRan := func(r *model.Record) bool {
		return isReceipt(r) && IsYes(r) && !r.Event.Started && sameProduct(r, records[first])
	}
	if !slices.ContainsFunc(records, saysRan) {
		return records
	}
	return filter(records, func(r *model.Record) bool { return !mayQuoteTool(r) || !sameProduct(r, records[first]) })
}

func mayQuoteTool(r *model.Record) bool { return r.Event.Producer.MayQuoteTool && isDecision(r) }
