package reports

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/govverify/govverify/verify/finding"
)

func jsonModel[T any](model T, _ Options) (string, error) { return encodeJSON(model, "  ") }

// encodeJSON also escapes what a terminal would act on, which loses nothing.
func encodeJSON[T any](model T, indent string) (string, error) {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", indent)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(model); err != nil {
		return "", err
	}
	invisible := func(r rune) bool { return r > '~' && !unicode.IsGraphic(r) }
	return replaceRunes(out.String(), invisible, jsonEscape), nil
}

// jsonEscape writes a rune as one \u escape, or as a surrogate pair of them.
func jsonEscape(r rune) string {
	escaped := ""
	for _, unit := range utf16.AppendRune(nil, r) {
		escaped += fmt.Sprintf(`\u%04x`, unit)
	}
	return escaped
}

// WriteRecord writes a normalised record as one line of JSON.
func WriteRecord(w io.Writer, record finding.Record) error {
	text, err := encodeJSON(record, "")
	return writeText(w, text, err)
}
