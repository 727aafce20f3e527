package model

import "testing"

func TestEveryWayToMakeAKeyTellsTwoValuesApart(t *testing.T) {
	for name, keyOf := range map[string]func(string) uint64{
		"an ID":       func(s string) uint64 { return KeyOf([]byte(s)) },
		"a folded ID": func(s string) uint64 { return KeyOfFolded([]byte(s)) },
		"a name":      KeyOfName,
		"a value":     KeyOfValue[string],
	} {
		first, again, other := keyOf("a"), keyOf("a"), keyOf("b")
		if first == 0 || first != again || first == other {
			t.Errorf("%s: a has the keys %x and %x, and b has %x", name, first, again, other)
		}
	}
}

func TestOnlyAnEmptyNameHasNoKey(t *testing.T) {
	if KeyOfName("") != 0 || KeyOf(nil) == 0 || KeyOfValue("") == 0 {
		t.Error("the key 0 must stand for a name that is not stated, and for nothing else")
	}
}

func TestOnlyAUUIDHasOneKeyInBothCases(t *testing.T) {
	for _, c := range []struct {
		a, b   string
		isSame bool
	}{
		{"0a1b2c3d-0000-4000-8000-00000000abcd", "0A1B2C3D-0000-4000-8000-00000000ABCD", true},
		{"0a1b2c3d-0000-4000-8000-00000000abcz", "0A1B2C3D-0000-4000-8000-00000000ABCZ", false},
		{"call_aBc", "call_abc", false},
	} {
		if got := KeyOf([]byte(c.a)) == KeyOf([]byte(c.b)); got != c.isSame {
			t.Errorf("%s and %s have one key: %t", c.a, c.b, got)
		}
	}
}
