package read

import (
	"bytes"
	"io"
	"math"
	"regexp"
	"sync"

	"github.com/govverify/govverify/verify/internal/read/frame"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
)

// maxReport is the size past which a file is not taken for one of our reports.
const maxReport = 256 << 20

// reportStart knows how each format that govverify writes begins.
var reportStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:\{\s*"schema_version":\s*\d+,\s*"tool":\s*"govverify"` +
		`|\{\s*"\$schema":\s*"[^"]*sarif[^"]*",\s*"version":\s*"2\.1\.0",` +
		`\s*"runs":\s*\[\s*\{\s*"tool":\s*\{\s*"driver":\s*\{\s*"name":\s*"govverify"` +
		`|\{\s*"mediaType":\s*"application/vnd\.dev\.sigstore\.bundle[^"]*",` +
		`\s*"verificationMaterial":\s*\{\s*"publicKey":\s*\{\s*"hint":\s*"govverify ` +
		`|(?:<\?xml[^>]*>\s*|<!doctype html>\s*)?<!-- govverify [a-z]+ -->` +
		`|(?:h2\. )?govverify(?: diff| history)?: (?:PASS|FAIL|INCOMPLETE))`)
})

// tableEnd knows the totals that close a report for the terminal, wrapped or not.
var tableEnd = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\ngovverify: (?:PASS|FAIL|INCOMPLETE)\s+\([^()]*\)`)
})

func beginsAsReport(head []byte) bool {
	head = head[:min(len(head), 512)]
	return bytes.Contains(head, []byte("govverify")) && reportStart().Match(head)
}

// markupEnd knows the last line of a report in Markdown or Jira's markup, and of a ticket.
var markupEnd = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\n(?:<!-- govverify report -->|----|(?:Defect|Card) .* says more\.)`)
})

// A reportText is a text that begins as one of our reports.
type reportText struct {
	io.Reader
	// end is the line before which all is known to be the report's own, and is not searched.
	end int
}

// readReport reads a text that begins as one of our reports, says whether it is to be taken for one, and
// returns the text again. A console's log may begin with a report, and go on with records.
func readReport(source io.Reader) (isReport bool, again reportText) {
	text, err := io.ReadAll(io.LimitReader(source, maxReport))
	if err != nil {
		source = failing{err}
	} else if len(text) < maxReport {
		isReport, again.end = measureReport(bytes.TrimSpace(text))
	}
	again.Reader = io.MultiReader(bytes.NewReader(text), source)
	return isReport, again
}

// measureReport allows for remarks below a report that people edit, as they do a ticket. Its end is 0 if it has no last line.
func measureReport(text []byte) (isReport bool, end int) {
	switch {
	case text[0] == '{':
		isReport = jsonscan.IsValue(text)
	case holdsRecord(text):
	case bytes.HasPrefix(text, []byte("<?xml")):
		isReport = endsAtFirst(text, "</testsuites>") || endsAtFirst(text, "</svg>")
	case bytes.HasPrefix(text, []byte("<!doctype")):
		isReport = endsAtFirst(text, "</html>")
	case bytes.HasPrefix(text, []byte("govverify: ")):
		at := tableEnd().FindIndex(text)
		isReport = at != nil && at[1] == len(text)
	default:
		if at := markupEnd().FindIndex(text); at != nil {
			end = 1 + bytes.Count(text[:at[1]], []byte("\n"))
		}
		return true, end
	}
	if isReport {
		end = math.MaxInt
	}
	return isReport, end
}

func endsAtFirst(text []byte, tag string) bool {
	_, after, found := bytes.Cut(text, []byte(tag))
	return found && len(after) == 0
}

// holdsRecord looks for a line of a log outside the blocks in which a report quotes them.
func holdsRecord(text []byte) bool {
	isQuoted := false
	for line := range bytes.Lines(text) {
		line = bytes.TrimSpace(line)
		switch {
		case bytes.HasPrefix(line, []byte("```")) || bytes.HasPrefix(line, []byte("{noformat")):
			isQuoted = !isQuoted
		case !isQuoted && bytes.HasPrefix(line, []byte(`{"`)) && jsonscan.IsValue(line) && frame.NamesRequest(line):
			return true
		}
	}
	return false
}
