package judge

import (
	"slices"
	"time"

	"github.com/govverify/govverify/verify/internal/judge/rules"
	"github.com/govverify/govverify/verify/internal/model"
)

// maxRemembered bounds the cache firstBroad, which maps a rule and a scenario to their first waiver with no fingerprint.
const maxRemembered = 10_000

// A waiverIndex finds the first waiver that fits a finding, in a time that does not grow with their number.
type waiverIndex struct {
	// byFingerprint has the waivers that have not expired, in the order of the file. Those with no fingerprint are under "".
	byFingerprint map[string][]*model.Waiver
	firstBroad    map[[2]string]*model.Waiver
}

func newWaiverIndex(waivers []*model.Waiver, asOf time.Time) *waiverIndex {
	x := &waiverIndex{byFingerprint: map[string][]*model.Waiver{}, firstBroad: map[[2]string]*model.Waiver{}}
	for _, w := range waivers {
		if !w.Expired(asOf) {
			x.byFingerprint[w.Fingerprint] = append(x.byFingerprint[w.Fingerprint], w)
		}
	}
	return x
}

// find returns the waiver that accepts a finding, or nil.
func (x *waiverIndex) find(found Found) *model.Waiver {
	if len(x.byFingerprint) == 0 || found.Rule.ID == rules.WaiverUnused {
		return nil
	}
	first := func(fingerprint string) *model.Waiver {
		list := x.byFingerprint[fingerprint]
		i := slices.IndexFunc(list, func(w *model.Waiver) bool { return w.Covers(found.Rule.ID, found.Finding.Scenario) })
		if i < 0 {
			return nil
		}
		return list[i]
	}
	key := [2]string{found.Rule.ID, found.Finding.Scenario}
	broad, isKnown := x.firstBroad[key]
	if !isKnown {
		broad = first("")
	}
	if len(x.firstBroad) < maxRemembered {
		x.firstBroad[key] = broad
	}
	own := first(found.Fingerprint())
	if own == nil || broad != nil && broad.Line < own.Line {
		return broad
	}
	return own
}
