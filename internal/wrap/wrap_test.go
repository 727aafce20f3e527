package wrap

import (
	"strings"
	"testing"
)

func TestLines(t *testing.T) {
	for paragraph, want := range map[string]string{
		"":                 "",
		"a  bc de f":       "a bc|de f",
		"a abcdefghijkl b": "a|abcde|fghij|kl b",
		"日本語 a":            "日本|語 a",
	} {
		if got := strings.Join(Lines(paragraph, 5), "|"); got != want {
			t.Errorf("%q gives %q, want %q", paragraph, got, want)
		}
	}
}
