package replayed

import (
	"cmp"
	"fmt"

	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/phrase"
	"github.com/govverify/govverify/verify/internal/prove/check"
)

// callName says who called what. With no decision and no user it gives only the tool, since the caller is unknown, not anonymous.
func callName(c *check.Call) string {
	if c.Decision == nil && c.Who.User == "" {
		return cmp.Or(c.Who.Tool, "a tool")
	}
	return describe(c.Who)
}

// story says who called what, and what became of it.
func story(c *check.Call) string { return callName(c) + ", " + outcome(c) }

func outcome(c *check.Call) string {
	decision := "not decided on"
	switch {
	case c.Decision == nil:
	case c.Decision.Allowed:
		decision = "allowed"
	default:
		decision = "denied" + phrase.Aside(c.Decision.Reason)
	}
	switch {
	case c.Executions > 1:
		return fmt.Sprintf("%s, ran %d times", decision, c.Executions)
	case c.Arrivals > 0:
		return decision + ", arrived"
	case c.Ran():
		return decision + ", invoked"
	}
	return decision + ", never ran"
}

// describe puts a call of the script or of the logs into words.
func describe(c bench.Call) string {
	text := cmp.Or(c.Tool, "a tool") + " by " + cmp.Or(c.User, "nobody")
	return text + phrase.Prefixed(" in ", c.Tenant) + phrase.Prefixed(" through ", c.Agent)
}

func strayStory(s *check.Stray) string {
	return callName(s.Denial) + " was denied, and at that time a call with its ID arrived under the run ID " + s.Run
}
