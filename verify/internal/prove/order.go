package prove

import (
	"fmt"
	"slices"
	"time"
)

// maxPause is how long the harness may wait between two calls of one take.
const maxPause = 10 * time.Minute

// checkOrder asks whether each step came after the one before it. Clocks may differ a little. But where a step tests
// what the one before has changed, one log must not have it wholly before that one.
func (c *check) checkOrder() {
	steps, calls := c.take.part.steps, c.take.calls
	for i := 1; i < len(steps); i++ {
		if len(calls[i-1]) == 0 || len(calls[i]) == 0 {
			continue
		}
		a, b := steps[i-1].call, steps[i].call
		before, after := slices.MinFunc(calls[i-1], byRank), slices.MaxFunc(calls[i], byRank)
		testsChange := a.Count > 1 || b.Count > 1 || a.Tool == b.Tool && a.User == b.User && a.Tenant == b.Tenant
		leeway := c.skew
		if testsChange && before.At.File == after.At.File {
			leeway = 0
		}
		if after.Time != 0 && before.Time-after.Time > leeway {
			c.add(slot{index: i, call: after}, Problem{
				Cause:    OutOfOrder,
				Text:     fmt.Sprintf("%s came before %s, and the scenario makes it afterwards", after.cite(), before.cite()),
				Expected: fmt.Sprintf("%s comes after %s", describe(b), describe(a)),
			})
		}
	}
}

// checkPauses asks whether the calls are of one playing. Halves of two takes do not show one state throughout.
func (c *check) checkPauses() {
	slots := c.slots()
	slices.SortFunc(slots, func(a, b slot) int { return byRank(a.call, b.call) })
	for i := 1; i < len(slots); i++ {
		before, after := slots[i-1].call, slots[i].call
		pause := time.Duration(after.Time - before.Time)
		if before.Time == 0 || pause <= maxPause+time.Duration(c.skew) {
			continue
		}
		c.add(slots[i], Problem{
			Cause: Interrupted,
			Text: fmt.Sprintf("%s came %s after %s, so they may be of different takes",
				after.cite(), pause.Round(time.Second), before.cite()),
			Expected: "the scenario's calls are made in one go",
		})
	}
}
