package judge

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/govverify/govverify/verify/internal/judge/rules"
	"github.com/govverify/govverify/verify/internal/model"
)

func TestTheIndexFindsTheFirstWaiverInTheFile(t *testing.T) {
	today := time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		pick := func(words ...string) string { return words[random.IntN(len(words))] }
		var entries []Found
		for i := range 12 {
			found := rules.Finding{Request: strconv.Itoa(i), Scenario: pick("", "a.01", "a.02", "b.01")}
			entries = append(entries, Found{Rule: &rules.Rule{ID: pick("x", "y")}, Finding: &found})
		}
		var waivers []*model.Waiver
		for range random.IntN(12) {
			waivers = append(waivers, &model.Waiver{
				Line:        len(waivers),
				Rule:        pick("", "x", "y"),
				Scenario:    pick("", "", "a.*", "b.01"),
				Fingerprint: pick("", entries[random.IntN(4)].Fingerprint(), entries[random.IntN(4)].Fingerprint()),
				Expires:     pick("2026-05-31", "2026-06-01", "2027-01-01"),
			})
		}
		index := newWaiverIndex(waivers, today)
		for _, e := range entries {
			want := slices.IndexFunc(waivers, func(w *model.Waiver) bool {
				hasFingerprint := w.Fingerprint == "" || w.Fingerprint == e.Fingerprint()
				return !w.Expired(today) && hasFingerprint && w.Covers(e.Rule.ID, e.Finding.Scenario)
			})
			got := slices.Index(waivers, index.find(e))
			if got != want {
				t.Fatalf("seed %d: request %s has waiver %d, and not %d", seed, e.Finding.Request, got, want)
			}
		}
	}
}
