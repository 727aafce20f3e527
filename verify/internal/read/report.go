package read

import (
	"bytes"
	"io"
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

// readReport reads a text that begins as one of our reports, says whether all of it is one, and
// returns the text again. A console's log may begin with a report, and go on with records.
func readReport(source io.Reader) (isReport bool, again io.Reader) {
	text, err := io.ReadAll(io.LimitReader(source, maxReport))
	if err != nil {
		return false, io.MultiReader(bytes.NewReader(text), failing{err})
	}
	return len(text) < maxReport && isWholeReport(bytes.TrimSpace(text)), io.MultiReader(bytes.NewReader(text), source)
}

func isWholeReport(text []byte) bool {
	switch {
	case text[0] == '{':
		return jsonscan.IsValue(text)
	case holdsRecord(text):
		return false
	case bytes.HasPrefix(text, []byte("<?xml")):
		return endsAtFirst(text, "</testsuites>") || endsAtFirst(text, "</svg>")
	case bytes.HasPrefix(text, []byte("<!doctype")):
		return endsAtFirst(text, "</html>")
	case bytes.HasPrefix(text, []byte("govverify: ")):
		end := tableEnd().FindIndex(text)
		return end != nil && end[1] == len(text)
	}
	return true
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
