package bench

import (
	"testing"
	"time"
)

func TestARunnerMayPauseFifteenSecondsUnlessMoreIsDeclared(t *testing.T) {
	for declared, want := range map[int]time.Duration{0: 15 * time.Second, 121: 121 * time.Second} {
		if got := (&Declarations{MaxPauseSeconds: declared}).MaxPause(); got != want {
			t.Errorf("max_pause_seconds: %d gives %s", declared, got)
		}
	}
}
