package source

import (
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func TestAMatcherAgreesWithItsPatternHoweverTextsRepeat(t *testing.T) {
	pattern := regexp.MustCompile(`[0-4]$`)
	m := newMatcher(pattern)
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		padding := strings.Repeat("x", random.IntN(2)*maxRemembered)
		text := []byte(padding + strconv.Itoa(random.IntN(4*len(m.answers))))
		if got, want := m.matches(text), pattern.Match(text); got != want {
			t.Fatalf("%q: %v, want %v", text, got, want)
		}
	}
}
