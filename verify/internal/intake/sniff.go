package intake

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// ownReport knows each format that govverify writes, by how it begins.
var ownReport = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:\{\s*"schema_version":\s*\d+,\s*"tool":\s*"govverify"` +
		`|\{\s*"\$schema":\s*"[^"]*sarif[^"]*",\s*"version":\s*"2\.1\.0",\s*"runs":\s*\[\s*\{\s*"tool":\s*\{\s*"driver":\s*\{\s*"name":\s*"govverify"` +
		`|(?:<\?xml[^>]*>\s*|<!doctype html>\s*)?<!-- govverify [a-z]+ -->` +
		`|(?:h2\. )?govverify(?: diff)?: (?:PASS|FAIL|INCOMPLETE))`)
})

func isOwnReport(head []byte) bool {
	head = head[:min(len(head), 512)]
	return bytes.Contains(head, []byte("govverify")) && ownReport().Match(head)
}

// isProgram knows the executables of Linux, macOS and Windows.
func isProgram(head []byte) bool {
	return slices.ContainsFunc([]string{"\x7fELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe", "MZ\x90\x00"}, func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) })
}

var documentExtensions = strings.Fields(".py .ipynb .go .js .mjs .ts .java .rb .rs .sh .ps1 .sql .rego .yaml .yml .toml .md .rst .html")

// isDocument knows a script or a write-up, which quotes records that would count
// as calls or as broken lines. A log stays one under any name.
func isDocument(name string, head []byte) bool {
	head = bytes.TrimLeft(head, "[ \t\r\n")
	return slices.Contains(documentExtensions, strings.ToLower(path.Ext(name))) && (!bytes.HasPrefix(head, []byte("{")) || path.Ext(name) == ".ipynb")
}
