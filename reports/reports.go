// Package reports renders what package verify found, for a terminal, a ticket or
// a pipeline. A renderer decides nothing: each is a function of the model.
//
// Text from the evidence stays text in every format. Control characters and
// direction overrides are written as escapes, and nothing in it can become
// markup, a link or a mention.
package reports

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/finding"
)

// A Format is one way to render.
type Format string

// The formats of a report. A diff has Table, JSON and Markdown; a trace and an
// inspection have Table and JSON.
const (
	Table    Format = "table"
	JSON     Format = "json"
	Markdown Format = "markdown"
	HTML     Format = "html"
	SARIF    Format = "sarif"
	JUnit    Format = "junit"
	Jira     Format = "jira"
)

// Options adjust the rendering. The zero value suits a file.
type Options struct {
	// Width is that of a table, in columns. 0 stands for 80.
	Width int
	// Color lets a table use terminal colours.
	Color bool
	// Verbose makes a table show every defect in full, and every card and finding.
	Verbose bool
	// Base is the evidence's folder, from the top of the repository. SARIF puts
	// it before each file, so that code scanning can find the line.
	Base string
}

// reportMark opens a report in Markdown, HTML or XML. By it an audit knows a report
// that lies among the evidence.
const reportMark = "<!-- govverify report -->\n"

// A renderer writes a report in one format, which files with its extensions have.
type renderer struct {
	format     Format
	extensions []string
	render     func(*finding.Report, Options) (string, error)
}

var renderers = []renderer{
	{Table, []string{".txt"}, tableReport},
	{JSON, []string{".json"}, jsonModel[*finding.Report]},
	{Markdown, []string{".md", ".markdown"}, markdown.report},
	{HTML, []string{".html", ".htm"}, htmlReport},
	{SARIF, []string{".sarif", ".sarif.json"}, sarifReport},
	{JUnit, []string{".xml"}, junitReport},
	{Jira, []string{".jira"}, jira.report},
}

// Formats lists the formats of a report.
func Formats() []Format {
	var all []Format
	for _, r := range renderers {
		all = append(all, r.format)
	}
	return all
}

// FormatOf returns the format that a file's extension stands for.
func FormatOf(file string) (Format, error) {
	name := strings.ToLower(file)
	// Going backward tries .sarif.json before .json.
	for _, r := range slices.Backward(renderers) {
		for _, extension := range r.extensions {
			if strings.HasSuffix(name, extension) {
				return r.format, nil
			}
		}
	}
	known := textsOf(renderers, func(r renderer) string { return r.extensions[0] })
	return "", fmt.Errorf("%s: the extension %q stands for no format; use one of %s",
		file, filepath.Ext(file), strings.Join(known, " "))
}

// Write renders a report.
func Write(w io.Writer, report *finding.Report, format Format, options Options) error {
	i := slices.IndexFunc(renderers, func(r renderer) bool { return r.format == format })
	if i < 0 {
		return fmt.Errorf("there is no format %q", format)
	}
	text, err := renderers[i].render(report, options)
	return writeText(w, text, err)
}

// layouts has the function that renders a model in each format.
type layouts[T any] map[Format]func(T, Options) string

// writeModel renders a model as JSON, or in one of its other formats.
func writeModel[T any](w io.Writer, model T, format Format, options Options, others layouts[T]) error {
	if format == JSON {
		text, err := jsonModel(model, options)
		return writeText(w, text, err)
	}
	if others[format] == nil {
		return fmt.Errorf("the format %q is not available here", format)
	}
	return writeText(w, others[format](model, options), nil)
}

// writeText writes what a renderer returned, unless it failed.
func writeText(w io.Writer, text string, err error) error {
	if err == nil {
		_, err = io.WriteString(w, text)
	}
	return err
}
