package read

import (
	"io"
	"strings"
	"testing"
)

func TestAReportIsKnownByAllOfIt(t *testing.T) {
	const (
		table    = "govverify: PASS\nAll is well.\n\ngovverify: PASS\n  (no findings)\n"
		json     = `{"schema_version": 1, "tool": "govverify"}` + "\n"
		page     = "<!doctype html>\n<!-- govverify report -->\n<html></html>\n"
		markdown = "<!-- govverify report -->\n## govverify: FAIL\n"
		arrival  = `{"received_at": 1, "request_id": "r1"}` + "\n"
	)
	for text, want := range map[string]bool{
		table:                                  true,
		json:                                   true,
		page:                                   true,
		markdown + "```\n" + arrival + "```\n": true,
		"govverify: PASS\nhandling r1\n":       false,
		table + "handling r1\n" + table:        false,
		json + arrival:                         false,
		page + "handling r1\n":                 false,
		markdown + arrival:                     false,
	} {
		got, again := readReport(strings.NewReader(text))
		rest, err := io.ReadAll(again)
		if !beginsAsReport([]byte(text)) || got != want || string(rest) != text || err != nil {
			t.Errorf("%q: got %v, and then %q, %v", text, got, rest, err)
		}
	}
}
