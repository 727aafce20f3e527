package benchfile

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/govverify/govverify/schemas"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
)

// These limits on a result file are some hundred times what a run writes.
const (
	MaxSize = 32 << 20
	maxRows = 5000
)

// IsResult tells a result file by its beginning, whole or not. In a .json file it
// looks past lines of text, which Parse then names; elsewhere those make it a
// document that quotes a result.
func IsResult(name string, head []byte) bool {
	head = head[jsonscan.Space(head, 0):]
	brace := bytes.Index(head, []byte("\n{"))
	if brace >= 0 && head[0] != '{' && strings.EqualFold(path.Ext(name), ".json") {
		head = head[brace+1:]
	}
	if len(head) == 0 || head[0] != '{' {
		return false
	}
	var members []jsonscan.Member
	end, fault := jsonscan.Object(head, 0, &members)
	// An object that is cut off will do, since gjson reads as far as it can.
	first := gjson.ParseBytes(head[:end])
	has := func(key string) bool { return first.Get(key).Exists() }
	switch {
	case has("request_id"), has("requestId"):
		return false
	case fault == jsonscan.None && isSummary(first):
		return false
	case has("scenario_library_version") && (has("runner") || has("spec_version")):
		return true
	case has("aggregate.by_category"), has("runner.declined_categories"):
		return true
	case has("results.0.assertions") && (has("results.0.scenario_id") || has("results.0.assertions.0.kind")):
		return true
	}
	return has("scenarios.0.id") && has("scenarios.0.status")
}

// headerKeys are all that a result has beside its rows.
var headerKeys = []string{
	"spec_version", "scenario_library_version", "runner", "aggregate", "runner_errors", "upstream_commit",
}

// isSummary reports whether a whole object only repeats something of a result, as a
// home-made manifest does: it has no rows, and either keys of its own or no version.
// A result whose rows were taken out has neither.
func isSummary(object gjson.Result) bool {
	has := func(path string) bool { return object.Get(path).Exists() }
	if has("results.0.assertions") || has("results.0.scenario_id") || has("scenarios.0.status") {
		return false
	}
	for key := range object.ForEach {
		if key.Str != "results" && !slices.Contains(headerKeys, key.Str) {
			return true
		}
	}
	return !has("scenario_library_version") && !has("results")
}

// A Fault says why a result file cannot be believed.
type Fault struct {
	Line  int
	Cause string
}

// Parse reads a result file and scores it again.
func Parse(name string, text []byte) (*bench.Result, *Fault) {
	d, fault := readDocument(text)
	if fault != nil {
		return nil, fault
	}
	schema, rows := "result", d.root.Get("results")
	if !rows.Exists() && d.root.Get("scenarios").Exists() {
		schema, rows = "result-plain", d.root.Get("scenarios")
	}
	if rows.Get("#").Int() > maxRows {
		return nil, &Fault{Line: d.line(rows), Cause: fmt.Sprintf("it has more than %d rows", maxRows)}
	}
	if fault := d.validate(schema); fault != nil {
		return nil, fault
	}
	commit := d.root.Get("upstream_commit")
	r := &bench.Result{
		File:       name,
		Runner:     d.root.Get("runner.name").String(),
		Version:    d.root.Get("runner.version").String(),
		Library:    d.root.Get("scenario_library_version").String(),
		Commit:     commit.String(),
		CommitLine: d.line(commit),
	}
	if schema == "result" {
		d.readRun(r, rows)
	} else {
		d.readPlain(r, rows)
	}
	r.Index()
	return r, nil
}

// A document is valid JSON that can tell on which line a value stands.
type document struct {
	text     []byte
	root     gjson.Result
	newlines []int
}

// readDocument checks that the text is one JSON value, in which no key is given twice.
func readDocument(text []byte) (*document, *Fault) {
	d := new(document)
	for offset, c := range text {
		if c == '\n' {
			d.newlines = append(d.newlines, offset)
		}
	}
	start := jsonscan.Space(text, 0)
	end, fault := jsonscan.Value(text, start)
	if fault != jsonscan.None {
		return nil, &Fault{Line: d.lineAt(end), Cause: fault.Explain(text, end)}
	}
	// Some programs pad a file with zeros, or end it with Control-Z.
	rest := jsonscan.Space(text, end)
	if len(bytes.Trim(text[rest:], "\x1a\x00")) > 0 {
		return nil, &Fault{Line: d.lineAt(rest), Cause: "more text follows the result; keep one run in a file"}
	}
	key, offset := jsonscan.RepeatedKey(text[start:end])
	if offset >= 0 {
		return nil, &Fault{Line: d.lineAt(start + offset), Cause: fmt.Sprintf("it gives the key %q twice", key)}
	}
	d.text = text[:end]
	d.root = gjson.ParseBytes(d.text)
	return d, nil
}

func (d *document) lineAt(offset int) int {
	before, _ := slices.BinarySearch(d.newlines, offset)
	return before + 1
}

func (d *document) line(value gjson.Result) int { return d.lineAt(value.Index) }

// validate reports the first place where the document breaks a schema.
func (d *document) validate(schema string) *Fault {
	violations, err := schemas.Validate(schema, d.text)
	if err != nil {
		return &Fault{Line: 1, Cause: err.Error()}
	}
	if len(violations) == 0 {
		return nil
	}
	value := d.root
	for _, step := range violations[0].Path {
		value = value.Get(gjson.Escape(step))
	}
	cause := fmt.Sprintf("it breaks the %s schema: %s", schema, violations[0])
	if len(violations) > 1 {
		cause += fmt.Sprintf(" (and %d more)", len(violations)-1)
	}
	return &Fault{Line: d.line(value), Cause: cause}
}

// elements returns a list's elements, each with its place in the document. Any other value has none.
func elements(list gjson.Result) (all []gjson.Result) {
	if list.IsArray() {
		list.ForEach(func(_, value gjson.Result) bool {
			all = append(all, value)
			return true
		})
	}
	return all
}
