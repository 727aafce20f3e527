package chain

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/govverify/govverify/internal/ownlog"
)

func TestCanonical(t *testing.T) {
	const maxDepth = 100
	deep := strings.Repeat("[", maxDepth) + `"]]["` + strings.Repeat("]", maxDepth)
	for text, want := range map[string]string{
		" {\"b\": [1.0, 2e3],\n\"a\": {\"d\": null, \"c\": true}}\n": `{"a":{"c":true,"d":null},"b":[1.0,2e3]}`,
		`{"\u00e9": "\u003c\/\ud83d\ude00\u000a\u0001"}`:             `{"é":"</😀\n\u0001"}`,
		`["\uD83D"]`:     `["\ud83d"]`,
		`{"a":2,"a":1}`:  `{"a":2,"a":1}`,
		`"{\"b\": 1}"`:   `"{\"b\": 1}"`,
		deep:             deep,
		"[" + deep + "]": "",
		`{"a":1} 2`:      "",
		`{"a":`:          "",
		"[\"\xff\"]":     "",
		"":               "",
	} {
		got, err := Canonical([]byte(text))
		if string(got) != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}

func TestArgumentsAreHashedAsEachLanguageWould(t *testing.T) {
	hash, others, err := HashArguments([]byte(`{"b":"é<","a":1}`))
	if err != nil || hash != Digest([]byte(`{"a":1,"b":"é<"}`)) {
		t.Fatalf("the hash is %s, %v", hash, err)
	}
	for _, text := range []string{`{"a": 1, "b": "\u00e9<"}`, `{"a":1,"b":"é\u003c"}`, `{"b":"é<","a":1}`} {
		if !slices.Contains(others, Digest([]byte(text))) {
			t.Errorf("%s is not among them", text)
		}
	}
}

func TestAClosingRecordHoldsItsOwnDigest(t *testing.T) {
	const bare = `{"at":"t","govverify_witness":"close","previous_sha256":"p"}`
	want := strings.Replace(bare, `"previous`, `"own_sha256":"`+Digest([]byte(bare))+`","previous`, 1)
	if line, err := Line(ownlog.Record{Kind: ownlog.Closing, At: "t", Previous: "p"}); string(line) != want {
		t.Errorf("got %s, %v", line, err)
	}
}

func FuzzCanonical(f *testing.F) {
	f.Add([]byte(`{"b":["\ud800\u2028",-0.0],"\u0061":{"":"\""}}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		once, err := Canonical(text)
		if err != nil {
			return
		}
		var indented bytes.Buffer
		if err := json.Indent(&indented, once, "", " "); err != nil {
			t.Fatalf("%q: %v", once, err)
		}
		if twice, err := Canonical(indented.Bytes()); !bytes.Equal(once, twice) {
			t.Errorf("%q became %q, %v", once, twice, err)
		}
	})
}
