package judge

import (
	"sync"
	"time"

	"github.com/govverify/govverify/verify/internal/judge/rules"
	"github.com/govverify/govverify/verify/internal/read/config"
)

// maxRemembered is for how many pairs of a rule and a scenario the first waiver is remembered.
const maxRemembered = 10_000

// A waiverIndex finds the first waiver that fits a finding, in a time that does not grow
// with their number. It is safe for concurrent use.
type waiverIndex struct {
	// inForce has the waivers that have not expired, in the order of the file. The numbers below index it.
	inForce       []*config.Waiver
	byFingerprint map[string][]int
	// broad lists the waivers that have no fingerprint.
	broad []int

	mu         sync.Mutex
	firstBroad map[ruleAndScenario]int
}

type ruleAndScenario struct{ rule, scenario string }

func newWaiverIndex(waivers []*config.Waiver, asOf time.Time) *waiverIndex {
	x := &waiverIndex{byFingerprint: map[string][]int{}, firstBroad: map[ruleAndScenario]int{}}
	for _, w := range waivers {
		switch {
		case w.Expired(asOf):
			continue
		case w.Fingerprint == "":
			x.broad = append(x.broad, len(x.inForce))
		default:
			x.byFingerprint[w.Fingerprint] = append(x.byFingerprint[w.Fingerprint], len(x.inForce))
		}
		x.inForce = append(x.inForce, w)
	}
	return x
}

// find returns the waiver that accepts an entry, or nil.
func (x *waiverIndex) find(e *Entry) *config.Waiver {
	if len(x.inForce) == 0 || e.Rule.ID == rules.WaiverUnused {
		return nil
	}
	key := ruleAndScenario{rule: e.Rule.ID, scenario: e.Finding.Scenario}
	first := x.findBroad(key)
	if len(x.byFingerprint) > 0 { // A fingerprint is costly to make.
		first = min(first, x.firstFitting(x.byFingerprint[e.Fingerprint()], key))
	}
	if first == len(x.inForce) {
		return nil
	}
	return x.inForce[first]
}

func (x *waiverIndex) findBroad(key ruleAndScenario) int {
	x.mu.Lock()
	defer x.mu.Unlock()
	first, isKnown := x.firstBroad[key]
	if isKnown {
		return first
	}
	first = x.firstFitting(x.broad, key)
	if len(x.firstBroad) < maxRemembered {
		x.firstBroad[key] = first
	}
	return first
}

// firstFitting returns len(x.inForce) if none of the candidates fits.
func (x *waiverIndex) firstFitting(candidates []int, key ruleAndScenario) int {
	for _, i := range candidates {
		if x.inForce[i].Covers(key.rule, key.scenario) {
			return i
		}
	}
	return len(x.inForce)
}
