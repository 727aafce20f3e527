package record

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
)

func hashOf(text string) string { return fmt.Sprintf(`"sha256:%x"`, sha256.Sum256([]byte(text))) }

// withArguments makes a record from the JSON of its hash, its other hashes and its arguments.
func withArguments(parts [3]string) *model.Record {
	var raw [3][]byte
	for i, part := range parts {
		if part != "" {
			raw[i] = []byte(part)
		}
	}
	return &model.Record{Arguments: new(Matcher).AppendArguments(nil, raw[0], raw[1], raw[2])}
}

func shareKey(a, b *model.Record) bool {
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
		want model.Effect
	}{
		"none":                    {inClear(`{}`), [3]string{}, model.Unknown},
		"order and escapes":       {inClear(`{"b":"\u00e9\/","a":1}`), inClear(`{"a": 1, "b": "é/"}`), model.Yes},
		"in a string":             {inClear(`"{\"a\":1}"`), inClear(`{"a":1}`), model.Yes},
		"numbers by value":        {inClear(`[1.0,1e2,-0,0.50]`), inClear(`[1,100,0,5E-1]`), model.Yes},
		"large numbers":           {inClear(`9007199254740993`), inClear(`9007199254740992`), model.No},
		"ten and one":             {inClear(`10`), inClear(`1`), model.No},
		"a number and a string":   {inClear(`{"a":1}`), inClear(`{"a":"1"}`), model.No},
		"half a pair":             {inClear(`"\uD83D"`), inClear(`"\ud83d"`), model.Yes},
		"another half":            {inClear(`"\ud83e"`), inClear(`"\ud83d"`), model.No},
		"half a pair, hashed":     {inClear(`{"b":"\uD83D","a":1}`), hashed(`{"a": 1, "b": "\ud83d"}`), model.Yes},
		"kept and digested":       {inClear(short), inClear(strings.Replace(short, ":", ":"+strings.Repeat(" ", 30), 1)), model.Yes},
		"long, hashed":            {inClear(`{"b":"<é","a":"` + long + `"}`), hashed(`{"a":"` + long + `","b":"\u003cé"}`), model.Yes},
		"long, changed":           {inClear(`["` + long + `",1]`), inClear(`["` + long + `",2]`), model.No},
		"two hashes":              {hashed(`1`), [3]string{strings.ToUpper(hashOf(`1`))}, model.Yes},
		"another recipe":          {hashed(`[1, 2]`), [3]string{hashOf(`[1,2]`), "[" + hashOf(`[1, 2]`) + "]"}, model.Yes},
		"redacted, and hashed":    {[3]string{hashOf(`{"a":1}`), "", `{"a":"***"}`}, inClear(`{"a":1}`), model.Yes},
		"no hex":                  {[3]string{`"` + strings.ReplaceAll(hashOf(`1`)[8:], "a", "q")}, inClear(`1`), model.No},
		"a malformed hash, twice": {[3]string{`"abc"`}, [3]string{`"abc"`}, model.No},
	} {
		a, b := withArguments(c.a), withArguments(c.b)
		var m Matcher
		if m.Compare(a, b) != c.want || m.Compare(b, a) != c.want || shareKey(a, b) != (c.want == model.Yes) {
			t.Errorf("%s: got %d, and a shared key is %v", name, m.Compare(a, b), shareKey(a, b))
		}
	}
	if !IsHashOnly(withArguments(hashed(`1`)).Arguments) || IsHashOnly(withArguments(inClear(`1`)).Arguments) {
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
			if new(Matcher).Compare(logged, withArguments(other)) != model.Yes || !shareKey(logged, withArguments(other)) {
				t.Fatalf("%s does not fit %q", text, other)
			}
		}
	})
}
