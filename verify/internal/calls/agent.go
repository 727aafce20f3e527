package calls

import (
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/internal/model"
)

// A coding agent logs one call in several files, and logs no decision where it needs none.
// This file reads what those files say together.

// shortenedName is the combined length of a server's and a tool's name at which an agent may start to truncate them.
const shortenedName = 56

// standsForAllow reports whether a record is the receipt of a product that logs no decision where it needs none.
func standsForAllow(r *model.Record) bool {
	return r.Event.Producer.SkipsAllows && isReceipt(r) && !IsNo(r)
}

func sameProduct(a, b *model.Record) bool { return a.Event.Producer.Name == b.Event.Producer.Name }

// isAgentsOwn reports whether a context record comes from a product that also wrote one of the call's records.
func (c *Call) isAgentsOwn(context *model.Record) bool {
	return slices.ContainsFunc(c.Records, func(r *model.Record) bool { return sameProduct(r, context) })
}

// askedTool returns the tool and the server that the model asked for. Often no other record names a denied call's tool.
func (c *Call) askedTool() (tool, server string) {
	asked := firstOf(c.Context, func(r *model.Record) bool { return r.Event.Tool != "" && c.isAgentsOwn(r) })
	if asked == nil {
		return "", ""
	}
	return asked.Event.Tool, asked.Event.Server
}

// AskedFor returns the records, other than decisions, in which the agent names the MCP tool that it meant to call.
func (c *Call) AskedFor() []*model.Record {
	return filter(slices.Concat(c.Context, c.Receipts), func(r *model.Record) bool {
		e := r.Event
		isNamed := e.Tool != "" && e.Server != "" && len(e.Server)+len(e.Tool) < shortenedName
		return isNamed && (standsForAllow(r) || e.Role == model.Context && c.isAgentsOwn(r))
	})
}

// SameToModel reports whether two names are equal apart from punctuation, which agents replace before a model sees a name.
func SameToModel(a, b string) bool {
	plain := func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}
	return a == b || strings.Map(plain, a) == strings.Map(plain, b)
}

// withoutQuotes drops a denial that may be the tool's own output, if its product says elsewhere that the call ran.
func withoutQuotes(records []*model.Record) []*model.Record {
	mayBeQuote := func(r *model.Record) bool { return r.Event.Producer.MayQuoteTool && isDecision(r) }
	quote := firstOf(records, mayBeQuote)
	saysRan := func(r *model.Record) bool {
		return isReceipt(r) && IsYes(r) && !r.Event.Started && sameProduct(r, quote)
	}
	if quote == nil || !slices.ContainsFunc(records, saysRan) {
		return records
	}
	return filter(records, func(r *model.Record) bool { return !mayBeQuote(r) || !sameProduct(r, quote) })
}

// NeededNoApproval reports whether the call's receipt comes from a product that logs no decision where it needs none. It
// returns false if that product also logged a refusal, or logged the execution in a file that has every decision.
func (c *Call) NeededNoApproval() bool {
	receipt := firstOf(c.Receipts, standsForAllow)
	needsDecision := func(r *model.Record) bool {
		return IsYes(r) && !r.Event.Producer.SkipsAllows && sameProduct(r, receipt)
	}
	isRefusal := func(r *model.Record) bool { return IsNo(r) && sameProduct(r, receipt) }
	return receipt != nil && !slices.ContainsFunc(c.Receipts, needsDecision) && !slices.ContainsFunc(c.Context, isRefusal)
}

// logsEveryDecision reports whether d comes from a log of every decision, while the same product wrote the call's receipt
// in a log that skips allows.
func (c *Call) logsEveryDecision(d *model.Record) bool {
	receipt := firstOf(c.Receipts, standsForAllow)
	return receipt != nil && !d.Event.Producer.SkipsAllows && sameProduct(d, receipt)
}

// IsInDecidedSession reports whether the call's session has a log of every decision.
func (c *Call) IsInDecidedSession() bool {
	return c.Survey.has(fact{kind: decidedSession, name: c.Session})
}

// IsUnanswered reports whether a product logged more permission prompts for the call than decisions.
func (c *Call) IsUnanswered() bool {
	first := firstOf(c.Context, isQuestion)
	if first == nil || !c.isAgentsOwn(first) {
		return false
	}
	isOwn := func(r *model.Record) bool { return sameProduct(r, first) }
	questions := map[uint64]bool{}
	for _, r := range filter(filter(c.Context, isQuestion), isOwn) {
		questions[r.Digest] = true
	}
	return len(questions) > Count(c.Decisions, isOwn)
}

func isQuestion(r *model.Record) bool { return r.Event.Status == model.Asked }

// Unanswered is the ambiguity of a call that a hook left to the user, whose answer is in no log.
const Unanswered = "a hook asked the user, and the answer is not on record"

// checkQuestion returns Unclear if a hook asked the user, and no approval is on record. Another hook's allow is no approval.
// A prompt with a receipt counts as one, since the tool runs only if the user agrees.
func (c *Call) checkQuestion(question *model.Record) Order {
	isApproval := func(d *model.Record) bool {
		isHooksOwn := c.SameSource(d, question) && d.Time > question.Time
		isNoHooks := d.Event.Producer != question.Event.Producer
		return IsYes(d) && (isHooksOwn || isNoHooks && (!d.IsTimed() || d.Time >= question.Time))
	}
	isPrompt := func(d *model.Record) bool { return isQuestion(d) && !IsHold(d) }
	isReported := func(r *model.Record) bool { return IsYes(r) && sameProduct(r, question) }
	if slices.ContainsFunc(c.Decisions, isApproval) ||
		slices.ContainsFunc(c.Decisions, isPrompt) && slices.ContainsFunc(c.Receipts, isReported) {
		return Order{}
	}
	return Order{Execution: c.Executions[0], Decision: question}.unclear(Unanswered)
}
