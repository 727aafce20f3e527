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

func indented[T any](model T) (string, error) { return encode(model, "  ") }

// encode also escapes what a terminal would act on, which loses nothing.
func encode[T any](model T, indent string) (string, error) {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", indent)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(model)
	return replaceRunes(out.String(), func(r rune) bool { return r > '~' && !unicode.IsGraphic(r) }, func(r rune) (escaped string) {
		for _, unit := range utf16.AppendRune(nil, r) {
			escaped += fmt.Sprintf(`\u%04x`, unit)
		}
		return escaped
	}), err
}

// WriteRecord writes a normalised record as one line of JSON.
func WriteRecord(w io.Writer, record finding.Record) error {
	text, err := encode(record, "")
	if err == nil {
		_, err = io.WriteString(w, text)
	}
	return err
}
