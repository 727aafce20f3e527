package suggest

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/govverify/govverify/verify/internal/read/source"
)

func TestAShapeFindsItsLikeAndNoOtherWord(t *testing.T) {
	for word, like := range map[string]string{
		"req-7f3a9c21":                         "req-0b",
		"toolu_01AbCdEf":                       "toolu_9Z",
		"0cc3a6b9200d3491":                     "ffffffffffffffff",
		"abcdefab-9a4d-4e7b-b1c2-5d6e7f8a9b0c": "00000000-0000-0000-0000-000000000000",
	} {
		got := regexp.MustCompile(shapeOf(word)).FindString("2026-03-02 req-uired toolu_s ran " + like + ", twice")
		if got != like {
			t.Errorf("the shape of %s, %s, finds %q", word, shapeOf(word), got)
		}
	}
}

func FuzzEachShapeIsAPattern(f *testing.F) {
	f.Add("ran req-7f3a9c21 for _x_12345678 and a--1234567")
	f.Add("ran " + strings.Repeat("o1", 600))
	f.Fuzz(func(t *testing.T, text string) {
		for pattern, word := range tokensByShape(text) {
			if _, err := regexp.Compile(pattern); err != nil {
				t.Fatalf("the shape of %q: %v", word, err)
			}
		}
	})
}

func FuzzQuotedTextStaysOneString(f *testing.F) {
	for _, text := range []string{"", "it's", `a\.b`, "}], x: [{", "a\nb", "\x1b[2J", "null"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var got []string
		err := yaml.Unmarshal([]byte("["+source.Quote(text)+"]"), &got)
		if utf8.ValidString(text) && (err != nil || len(got) != 1 || got[0] != text || strings.Contains(source.Quote(text), "\n")) {
			t.Fatalf("%q is written as %s, and read as %q, %v", text, source.Quote(text), got, err)
		}
	})
}
