package bundle

import (
	"regexp"
	"strings"
)

var (
	gnuLine = regexp.MustCompile(`(?s)^([0-9a-fA-F]{64})[ \t][ *]?(.+)$`)
	bsdLine = regexp.MustCompile(`(?s)^(?i:SHA2?-?256) ?\((.+)\) ?= ?([0-9a-fA-F]{64})\s*$`)

	nameEscaper   = strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`)
	nameUnescaper = strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\r`, "\r")
)

// parseSumLine reads a line as sha256sum, its BSD form or openssl write it.
func parseSumLine(line string) (digest, name string, ok bool) {
	line, escaped := strings.CutPrefix(strings.TrimLeft(line, " \t"), `\`)
	gnu := gnuLine.FindStringSubmatch(line)
	bsd := bsdLine.FindStringSubmatch(line)
	switch {
	case gnu != nil:
		digest, name = gnu[1], gnu[2]
	case bsd != nil:
		digest, name = bsd[2], bsd[1]
	}
	if escaped {
		name = nameUnescaper.Replace(name)
	}
	return strings.ToLower(digest), name, digest != ""
}

func isSumLine(line string) bool {
	_, _, ok := parseSumLine(line)
	return ok
}

// formatSumLine writes a line as GNU sha256sum does.
func formatSumLine(digest, name string) string {
	escaped := nameEscaper.Replace(name)
	if escaped != name {
		return `\` + digest + "  " + escaped + "\n"
	}
	return digest + "  " + name + "\n"
}
