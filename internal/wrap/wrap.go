// Package wrap breaks a paragraph into lines for a terminal.
package wrap

import (
	"strings"

	"github.com/olekukonko/tablewriter/pkg/twwidth"
)

// Lines fills each line with as many words as fit. It breaks inside a word only if the word is wider than a line.
func Lines(paragraph string, width int) (lines []string) {
	line, used := "", 0
	for word := range strings.FieldsSeq(paragraph) {
		switch {
		case used == 0:
		case used+1+twwidth.Width(word) <= width:
			line, used = line+" ", used+1
		default:
			lines, line, used = append(lines, line), "", 0
		}
		for _, r := range word {
			size := twwidth.Width(string(r))
			if used+size > width {
				lines, line, used = append(lines, line), "", 0
			}
			line, used = line+string(r), used+size
		}
	}
	return append(lines, line)
}
