package phrase

import (
	"strings"
	"testing"
)

func TestPhrases(t *testing.T) {
	for _, c := range [][2]string{
		{Plural(1, "call"), "1 call"},
		{Plural(0, "call"), "0 calls"},
		{List(nil), "none"},
		{List(strings.Fields("a b c d e f")), "a, b, c, d, e, f"},
		{List(strings.Fields("a b c d e f g")), "a, b, c, d, e and 2 more"},
		{Duration(1_234_567_890), "1.23s"},
		{Duration(1_234_567), "1.2ms"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
