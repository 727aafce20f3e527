package reports

import (
	"fmt"
	"regexp"
	"strings"
)

var markdown = markup{
	limit:      65_536,
	title:      func(text string) string { return reportMark + "## " + escapeMarkdown(text) + "\n\n" },
	heading:    func(text string) string { return "### " + escapeMarkdown(text) + "\n\n" },
	paragraph:  func(text string) string { return escapeMarkdown(text) + "\n\n" },
	bullet:     markdownBullet,
	table:      markdownTable,
	subheading: func(label, title string) string { return markdownHeading("####", label, title) },
	fields:     markdownFields,
	end:        reportMark,
}

var (
	// An ordinary word has no character that Markdown gives a meaning.
	ordinaryWord = regexp.MustCompile(`^[\pL\pN ,.;:()'"/=+%?…×-]*$`)
	// GitHub and GitLab make links, references and emoji of these.
	liveWord = regexp.MustCompile(`(?i)://|www\.|:[a-z0-9+-]+:|gh-\d|^%|^[0-9a-f]{7,40}$`)
	// At the start of a line these begin a list or a rule, or run a quick action.
	liveStart = regexp.MustCompile(`^(?:[-+=/]|\d+[.)]$)`)
)

// escapeMarkdown sets every doubtful word as code, since a backslash stops no
// mention or link.
func escapeMarkdown(text string) string {
	words := strings.Fields(plain(text))
	for i, word := range words {
		// The punctuation around a word stays outside the code, unless it is what makes the word live.
		core := strings.TrimRight(strings.TrimLeft(word, "("), ",.;:)")
		isNumber := strings.Trim(core, "0123456789") == ""
		switch {
		case i == 0 && liveStart.MatchString(word), liveWord.MatchString(word) && !liveWord.MatchString(core):
			words[i] = codeSpan(word)
		case !ordinaryWord.MatchString(core), liveWord.MatchString(core) && !isNumber:
			words[i] = strings.Replace(word, core, codeSpan(core), 1)
		}
	}
	return strings.Join(words, " ")
}

func codeSpan(s string) string {
	if !strings.Contains(s, "`") {
		return "`" + s + "`"
	}
	fence := fenceFor(s, "``")
	return fence + " " + s + " " + fence
}

// fenceFor lengthens a fence of backquotes until the text does not hold it.
func fenceFor(s, fence string) string {
	for strings.Contains(s, fence) {
		fence += "`"
	}
	return fence
}

// markdownTable renders a header and rows. Numbers stand in the columns from firstNumber on.
func markdownTable(rows [][]string, firstNumber int) string {
	var out strings.Builder
	for i, row := range rows {
		for _, cell := range row {
			if cell != "-" {
				// A backslash before a bar would undo the bar's own.
				cell = strings.NewReplacer(`\|`, `\x5c\|`, "|", `\|`).Replace(escapeMarkdown(cell))
			}
			out.WriteString("| " + cell + " ")
		}
		out.WriteString("|\n")
		if i == 0 {
			texts := min(firstNumber, len(row))
			out.WriteString(strings.Repeat("|---", texts) + strings.Repeat("|--:", len(row)-texts) + "|\n")
		}
	}
	return out.String() + "\n"
}

func markdownBullet(text string) string { return "- " + escapeMarkdown(text) + "\n" }

// markdownHeading renders a title after a label of our own, at some level such as "####".
func markdownHeading(level, label, title string) string {
	return fmt.Sprintf("%s %s: %s\n\n", level, label, escapeMarkdown(clip(title, maxTitle)))
}

func markdownFields(fields []field) string {
	var out strings.Builder
	for _, f := range fields {
		value := escapeMarkdown(clip(f.Value, maxField))
		if f.isCommand() {
			value = codeSpan(plain(f.Value))
		}
		fmt.Fprintf(&out, "- **%s:** %s\n", f.Name, value)
	}
	return out.String() + "\n"
}
