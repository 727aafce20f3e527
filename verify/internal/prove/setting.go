package prove

import (
	"fmt"
	"slices"
	"strings"
)

// tiers are the benchmark's own. A system that has others says nothing of these.
var tiers = [...]string{"interactive", "subagent", "background", "api"}

// IsAtOtherTier reports whether the call was decided at one of the benchmark's tiers, and not at the one wanted.
func (c *Call) IsAtOtherTier(wanted string) bool {
	logged := strings.ToLower(c.Who.Tier)
	return c.Decision != nil && logged != wanted && slices.Contains(tiers[:], logged)
}

// checkTier asks whether a call was decided at the script's tier, since each tier has a policy of its own.
func (c *check) checkTier(s slot) {
	logged, wanted := s.call.Who.Tier, s.step.call.Tier
	if !s.call.IsAtOtherTier(wanted) {
		return
	}
	c.add(s, Problem{
		Cause:    OtherTier,
		Text:     fmt.Sprintf("%s is logged at tier %s, and not %s", s.call.cite(), logged, wanted),
		Expected: fmt.Sprintf("the logs have %s at tier %s", describe(s.step.call), wanted),
	})
}

// checkAddress asks whether the address that a decision displays is its user's. People may share a plain name.
func (c *check) checkAddress(s slot) {
	user, _ := c.scenario.User(s.step.call.User)
	if s.call.Decision == nil || user == nil || user.Email == "" {
		return
	}
	logged, addresses := s.call.Decision.email(), c.take.names[emailName]
	if !strings.Contains(logged, "@") || logged == s.call.Decision.Actor {
		return
	}
	if addresses.compare(logged, user.Email) == different {
		c.add(s, Problem{
			Cause:    OtherAddress,
			Text:     fmt.Sprintf("%s displays %s, which is not the address of %s", s.call.cite(), logged, user.UID),
			Expected: "each user has one address, which is nobody else's",
		})
	}
}
