package reports

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/govverify/govverify/internal/wrap"
)

// The widths of a terminal's text, in columns.
const (
	defaultWidth = 80
	leastWidth   = 40
	mostWidth    = 120
	// leastWrapWidth is what a paragraph keeps, however wide its label is.
	leastWrapWidth = 16
)

// A style holds the parameters of an ANSI escape sequence that sets a colour.
type style string

const (
	unstyled   style = ""
	bold       style = "1"
	dim        style = "2"
	red        style = "31"
	green      style = "32"
	yellow     style = "33"
	cyan       style = "36"
	boldRed    style = "1;31"
	boldGreen  style = "1;32"
	boldYellow style = "1;33"
)

// wordStyles has the style of each verdict, severity and status.
var wordStyles = map[string]style{
	"FAIL":       boldRed,
	"INCOMPLETE": boldYellow,
	"PASS":       boldGreen,
	"critical":   boldRed,
	"error":      red,
	"gap":        yellow,
	"warning":    cyan,
	"waived":     dim,
	"broken":     boldRed,
	"unproven":   yellow,
	"held":       green,
}

// A terminal lays out text in a fixed width. Whatever it is given to wrap or to put
// in a table, it makes plain. A label or a line is written as it is.
type terminal struct {
	out     strings.Builder
	width   int
	color   bool
	verbose bool
}

func newTerminal(options Options) *terminal {
	return &terminal{
		width:   min(max(cmp.Or(options.Width, defaultWidth), leastWidth), mostWidth),
		color:   options.Color,
		verbose: options.Verbose,
	}
}

// String returns all that has been written.
func (t *terminal) String() string { return t.out.String() }

// line writes one line as it is.
func (t *terminal) line(s string) { t.out.WriteString(s + "\n") }

func (t *terminal) paint(style style, s string) string {
	if !t.color || style == unstyled || s == "" {
		return s
	}
	return "\x1b[" + string(style) + "m" + s + "\x1b[0m"
}

// word paints a verdict, a severity or a status, and pads it to a width.
func (t *terminal) word(s string, width int) string {
	return t.paint(wordStyles[s], s) + padding(s, width)
}

// padding returns the spaces that a text lacks to fill a width.
func padding(s string, width int) string { return strings.Repeat(" ", max(0, width-twwidth.Width(s))) }

func (t *terminal) heading(title string) {
	t.line("")
	t.styled(bold, "", title)
}

// paragraph wraps a text after a label, with further lines below the first.
func (t *terminal) paragraph(label, s string) { t.styled(unstyled, label, s) }

// styled writes a paragraph in a style. It breaks lines at spaces, and inside a word
// only if the word is wider than a line.
func (t *terminal) styled(style style, label, s string) {
	indent := twwidth.Width(label)
	for _, line := range wrap.Lines(plain(s), max(t.width-indent, leastWrapWidth)) {
		line = t.paint(style, line)
		t.line(strings.TrimRight(label+line, " "))
		label = strings.Repeat(" ", indent)
	}
}

// list writes a heading and its items, or nothing if there are none.
func (t *terminal) list(title string, items []string) {
	if len(items) > 0 {
		t.heading(title)
	}
	for _, item := range items {
		t.paragraph("  - ", item)
	}
}

// shortList is a list that stops after so many items, unless the terminal is verbose. A limit of 0 is none.
func (t *terminal) shortList(title string, items []string, limit int) {
	if limit > 0 && len(items) > limit && !t.verbose {
		items = append(items[:limit], fmt.Sprintf("and %d more; --verbose shows all", len(items)-limit))
	}
	t.list(title, items)
}

// fields writes names in one column, and their values in the next.
func (t *terminal) fields(indent string, list []field) {
	width := 0
	for _, f := range list {
		width = max(width, len(f.Name)+2)
	}
	for _, f := range list {
		label := indent + t.paint(dim, f.Name) + padding(f.Name, width)
		// A command that is to be pasted stays on one line.
		if f.isCommand() {
			t.line(label + plain(f.Value))
		} else {
			t.paragraph(label, f.Value)
		}
	}
}

// table writes a header and rows. Numbers stand in the columns from firstNumber on.
func (t *terminal) table(rows [][]string, firstNumber int) {
	alignment := make(tw.Alignment, len(rows[0]))
	for i := range alignment {
		alignment[i] = tw.AlignLeft
		if i >= firstNumber {
			alignment[i] = tw.AlignRight
		}
	}
	var out strings.Builder
	table := tablewriter.NewTable(&out,
		tablewriter.WithRendition(tw.Rendition{
			Borders:  tw.BorderNone,
			Settings: tw.Settings{Separators: tw.SeparatorsNone, Lines: tw.LinesNone},
		}),
		tablewriter.WithPadding(tw.Padding{Left: " ", Overwrite: true}),
		tablewriter.WithAlignment(alignment),
		tablewriter.WithRowAutoWrap(tw.WrapNone),
	)
	// Neither call can fail: every row is a []string, and a Builder takes every write.
	for _, row := range rows {
		_ = table.Append(textsOf(row, plain))
	}
	_ = table.Render()
	style := dim
	for line := range strings.Lines(out.String()) {
		t.line(" " + t.paint(style, strings.TrimRight(line, " \n")))
		style = unstyled
	}
}
