package model

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/govverify/govverify/verify/internal/read/jsonscan"
)

func hashOf(text string) string { return fmt.Sprintf(`"sha256:%x"`, sha256.Sum256([]byte(text))) }

// withArguments makes a record from the JSON of its hash, its other hashes and its arguments.
func withArguments(parts [3]string) *Record {
	var raw [3][]byte
	for i, part := range parts {
		if part != "" {
			raw[i] = []byte(part)
		}
	}
	return &Record{Arguments: new(Matcher).AppendArguments(nil, raw[0], raw[1], raw[2])}
}

func shareKey(a, b *Record) bool {
	var m Matcher
	keys := m.AppendKeys(nil, a)
	return slices.ContainsFunc(m.AppendKeys(nil, b), func(key uint64) bool { return slices.Contains(keys, key) })
}

func TestCompare(t *testing.T) {
	inClear := func(text string) [3]string { return [3]string{2: text} }
	hashed := func(text string) [3]string { return [3]string{hashOf(text)} }
	long := strings.Repeat("x", maxKept)
	short := `{"a":"` + long[:maxKept-20] + `"}`
	for name, c := range map[string]struct {
		a, b [3]string
		want Effect
	}{
		"none":                    {inClear(`{}`), [3]string{}, Unknown},
		"order and escapes":       {inClear(`{"b":"\u00e9\/","a":1}`), inClear(`{"a": 1, "b": "é/"}`), Yes},
		"in a string":             {inClear(`"{\"a\":1}"`), inClear(`{"a":1}`), Yes},
		"numbers by value":        {inClear(`[1.0,1e2,-0,0.50]`), inClear(`[1,100,0,5E-1]`), Yes},
		"large numbers":           {inClear(`9007199254740993`), inClear(`9007199254740992`), No},
		"ten and one":             {inClear(`10`), inClear(`1`), No},
		"a number and a string":   {inClear(`{"a":1}`), inClear(`{"a":"1"}`), No},
		"half a pair":             {inClear(`"\uD83D"`), inClear(`"\ud83d"`), Yes},
		"another half":            {inClear(`"\ud83e"`), inClear(`"\ud83d"`), No},
		"half a pair, hashed":     {inClear(`{"b":"\uD83D","a":1}`), hashed(`{"a": 1, "b": "\ud83d"}`), Yes},
		"kept and digested":       {inClear(short), inClear(strings.Replace(short, ":", ":"+strings.Repeat(" ", 30), 1)), Yes},
		"long, hashed":            {inClear(`{"b":"<é","a":"` + long + `"}`), hashed(`{"a":"` + long + `","b":"\u003cé"}`), Yes},
		"long, changed":           {inClear(`["` + long + `",1]`), inClear(`["` + long + `",2]`), No},
		"two hashes":              {hashed(`1`), [3]string{strings.ToUpper(hashOf(`1`))}, Yes},
		"another recipe":          {hashed(`[1, 2]`), [3]string{hashOf(`[1,2]`), "[" + hashOf(`[1, 2]`) + "]"}, Yes},
		"redacted, and hashed":    {[3]string{hashOf(`{"a":1}`), "", `{"a":"***"}`}, inClear(`{"a":1}`), Yes},
		"no hex":                  {[3]string{`"` + strings.ReplaceAll(hashOf(`1`)[8:], "a", "q")}, inClear(`1`), No},
		"a malformed hash, twice": {[3]string{`"abc"`}, [3]string{`"abc"`}, No},
	} {
		a, b := withArguments(c.a), withArguments(c.b)
		var m Matcher
		if m.Compare(a, b) != c.want || m.Compare(b, a) != c.want || shareKey(a, b) != (c.want == Yes) {
			t.Errorf("%s: got %d, and a shared key is %v", name, m.Compare(a, b), shareKey(a, b))
		}
	}
	if !withArguments(hashed(`1`)).HasHashOnly() || withArguments(inClear(`1`)).HasHashOnly() {
		t.Error("HasHashOnly is wrong")
	}
}

// Whatever encoding/json makes of a value is that value, and hashes by a known recipe.
func FuzzArgumentsSurviveEncodingJSON(f *testing.F) {
	f.Add(`{"z":[1.50,{"b":null,"a":"<\u2028é\n"}],"a":true}`)
	f.Fuzz(func(t *testing.T, text string) {
		var value any
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		_, repeated := jsonscan.RepeatedKey([]byte(text))
		if !jsonscan.IsValue([]byte(text)) || decoder.Decode(&value) != nil || repeated >= 0 {
			return
		}
		again, err := json.Marshal(value)
		if err != nil || bytes.ContainsRune(again, utf8.RuneError) {
			return
		}
		logged := withArguments([3]string{2: text})
		for _, other := range [][3]string{{2: string(again)}, {hashOf(string(again))}} {
			if new(Matcher).Compare(logged, withArguments(other)) != Yes || !shareKey(logged, withArguments(other)) {
				t.Fatalf("%s does not fit %q", text, other)
			}
		}
	})
}
