package jsonscan

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzScanAgreesWithEncodingJSON(f *testing.F) {
	for _, seed := range []string{
		`{}`, `[]`, `{"a":1,"b":[true,false,null],"c":{"d":"e"}}`, ` { "a" : -0.5e+3 } `, `"\ud83d\ude00 \ud83d \/ \n"`,
		`{"a":01}`, `{"a":1,}`, `[1,]`, `{"a" 1}`, `"\x"`, "\"a long string\twith a tab\"", `{"a long key with an \u0041":"é"}`,
		`nul`, `1e`, `-`, `{"a":NaN}`, `[-Infinity,"NaN",Inf]`, `[-Infinity,"NaN"]`, `"` + strings.Repeat("! #", 9) + `"`,
		`["]",["\"]","\\"],{"a long key with a [":[[],""]}]`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		start := Space(data, 0)
		end, fault := Value(data, start)
		if fault == Deep {
			t.Skip("encoding/json nests deeper")
		}
		valid := fault == None && Space(data, end) == len(data)
		if valid {
			data = Standard(data)
			start, end = Space(data, 0), len(bytes.TrimRight(data, " \t\r\n"))
		}
		if valid != json.Valid(data) {
			t.Fatalf("valid = %v, unlike encoding/json", valid)
		}
		if !valid || !utf8.Valid(data) {
			return
		}
		data = data[start:end]
		cursor := Cursor{Text: []byte(string(data) + `,"]",[]]`)}
		if got := cursor.Take(); !bytes.Equal(got, data) {
			t.Fatalf("a cursor takes %s", got)
		}
		var text string
		if data[0] == '"' && json.Unmarshal(data, &text) == nil {
			if got := string(Text(AppendString(nil, Text(data)))); got != text {
				t.Fatalf("text = %q, want %q", got, text)
			}
		}
		var want map[string]json.RawMessage
		if _, at := RepeatedKey(data); at < 0 && json.Unmarshal(data, &want) == nil {
			members := Members(data)
			for _, m := range members {
				if key := string(Unescape(m.Key(data))); !bytes.Equal(want[key], m.Value(data)) {
					t.Fatalf("%q = %s, want %s", key, m.Value(data), want[key])
				}
			}
			if len(members) != len(want) {
				t.Fatalf("%d members, want %d", len(members), len(want))
			}
		}
	})
}

func TestEveryPrefixIsShort(t *testing.T) {
	whole := []byte(`{"a long key": [1.5e-3, true, null, "\u00e9\n"], "b": {"c": false}}`)
	for n := range whole {
		if _, fault := Value(whole[:n], 0); fault != Short {
			t.Errorf("%s: fault %d, want Short", whole[:n], fault)
		}
	}
}

func TestDepthLimit(t *testing.T) {
	for depth, want := range map[int]Fault{MaxDepth: None, MaxDepth + 1: Deep} {
		if _, fault := Value([]byte(strings.Repeat("[", depth)+strings.Repeat("]", depth)), 0); fault != want {
			t.Errorf("depth %d: fault %d, want %d", depth, fault, want)
		}
	}
}

func TestRepeatedKey(t *testing.T) {
	if key, at := RepeatedKey([]byte(`{"x":[{"a":1,"\u0061":2}]}`)); key != "a" || at != 14 {
		t.Errorf("got %q at %d", key, at)
	}
	if key, at := RepeatedKey([]byte(`{"a":{"a":1},"b":[{"a":1},{"a":1}]}`)); at >= 0 {
		t.Errorf("%q is not repeated within one object", key)
	}
}
