package reports

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
)

var jira = markup{
	limit:      32_767,
	title:      func(text string) string { return "h2. " + escapeJira(text) + "\n\n" },
	heading:    func(text string) string { return "h3. " + escapeJira(text) + "\n\n" },
	paragraph:  func(text string) string { return escapeJira(text) + "\n\n" },
	bullet:     func(text string) string { return "* " + escapeJira(text) + "\n" },
	table:      jiraTable,
	subheading: jiraSubheading,
	fields:     jiraFields,
	end:        "----\n",
}

// escapeJira keeps a text from becoming markup, a link, an emoticon or a mention.
func escapeJira(text string) string {
	// With a space at each end, every rune of the text has two neighbours.
	runes := []rune(" " + plain(text) + " ")
	var out strings.Builder
	for i := 1; i < len(runes)-1; i++ {
		switch {
		case joinsWord(runes, i):
			out.WriteRune(runes[i])
		case needsEntity(runes, i):
			fmt.Fprintf(&out, "&#%d;", runes[i])
		case needsBackslash(runes, i):
			out.WriteString(`\` + string(runes[i]))
		default:
			out.WriteRune(runes[i])
		}
	}
	return out.String()
}

// joinsWord reports whether a rune is a hyphen or an underscore inside a word, where
// it is no markup. After a capital it could be part of an issue's key, so it is not.
func joinsWord(runes []rune, i int) bool {
	isJoiner := runes[i] == '-' || runes[i] == '_'
	return isJoiner && isWordRune(runes[i-1]) && isWordRune(runes[i+1]) && !unicode.IsUpper(runes[i-1])
}

// needsEntity reports whether a rune could begin something that no backslash stops:
// a link, a mention, an emoticon, or a heading such as "h1." at the start.
func needsEntity(runes []rune, i int) bool {
	next := runes[i+1]
	switch runes[i] {
	case '\\', '&', '@', '<', '>':
		return true
	case ':', ';':
		return next != ' ' && !unicode.IsDigit(next)
	case '.':
		return i == len(" h1") && next == ' '
	}
	return false
}

// needsBackslash reports whether a rune is markup, or opens an icon such as "(x)".
func needsBackslash(runes []rune, i int) bool {
	if runes[i] == '(' {
		return i+2 < len(runes) && (runes[i+2] == ')' || !isWordRune(runes[i+1]))
	}
	return strings.ContainsRune("{}[]|*_-+^~!?#", runes[i])
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func jiraTable(rows [][]string, _ int) string {
	var out strings.Builder
	bar := "||"
	for _, row := range rows {
		for _, cell := range row {
			out.WriteString(bar + cmp.Or(escapeJira(cell), " "))
		}
		out.WriteString(bar + "\n")
		bar = "|"
	}
	return out.String() + "\n"
}

func jiraSubheading(label, title string) string {
	return fmt.Sprintf("h4. %s: %s\n", label, escapeJira(clip(title, maxTitle)))
}

func jiraFields(fields []field) string {
	var clipped []field
	for _, f := range fields {
		clipped = append(clipped, field{Name: f.Name, Value: clip(f.Value, maxField)})
	}
	t := newTerminal(Options{Width: 100})
	t.fields("", clipped)
	// Nothing is markup inside the block, except its own end.
	body := strings.NewReplacer("{n", "{ n", "{N", "{ N").Replace(t.String())
	return "{noformat}\n" + body + "{noformat}\n\n"
}
