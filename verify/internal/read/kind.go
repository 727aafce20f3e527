package read

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/govverify/govverify/bundle"
	"github.com/govverify/govverify/internal/decode"
	"github.com/govverify/govverify/verify/internal/read/benchfile"
	"github.com/govverify/govverify/verify/internal/read/source"
)

// A Kind says what a file is. It is decided once, from the file's place, name and first bytes.
type Kind uint8

// The kinds of file.
const (
	Unopened Kind = iota // It could not be opened.
	Data                 // It is searched for records, and may hold none.
	Context              // It is described as context, and as nothing else.
	Ignored              // It is described as holding no record.
	Result               // It is a result file of the benchmark or a run's record of suites, even if it cannot be read.
	Metadata             // It is a checksum list, a pin or the like.
	Code                 // It is a script or a document, which quotes records.
	Archive              // It is an archive, whose members are files of their own.
	Program              // It is compiled. Its strings run together, and would pass for secrets.
	Report               // govverify wrote it.
	Link                 // It is a second name for another file.
	Vendored             // It is third-party code.
	Clutter              // It is no evidence, as .DS_Store is not.
)

// kindByPlace gives the kind of a file whose content is not looked at.
var kindByPlace = map[bundle.Kind]Kind{
	bundle.Metadata: Metadata,
	bundle.Code:     Code,
	bundle.Link:     Link,
	bundle.Vendored: Vendored,
	bundle.Clutter:  Clutter,
}

// kindByContent decides what a file is from its first bytes.
func (item *Item) kindByContent(head []byte, isReport bool) Kind {
	descriptions := item.parsing.Descriptions
	switch {
	case isProgram(head):
		return Program
	case isReport:
		return Report
	case item.place != bundle.Evidence:
		return kindByPlace[item.place]
	case slices.ContainsFunc(descriptions, ignoresAll):
		return Ignored
	case !item.IsMapped && isDocument(item.Name, head):
		return Code
	case decode.IsArchive(head):
		return Archive
	case benchfile.IsResult(item.Name, head), benchfile.IsSuites(head):
		return Result
	case slices.ContainsFunc(descriptions, givesRecords) && !slices.ContainsFunc(descriptions, isLog):
		return Context
	}
	return Data
}

func ignoresAll(d *source.Description) bool   { return d.Ignores && !d.IsSelective() }
func isLog(d *source.Description) bool        { return !d.Ignores && d.Producer.Role.IsLog() }
func givesRecords(d *source.Description) bool { return !d.Ignores }

// TreeKind is the file's kind in the terms of package bundle, now that its content is known.
func (item *Item) TreeKind() bundle.Kind {
	switch item.Kind {
	case Report:
		return bundle.Clutter
	case Code:
		return bundle.Code
	}
	return item.place
}

// Classified returns a copy of a tree in which each file has the kind that reading it showed,
// so that no checksum need cover a report. The items are those of the tree's files. Either tree may be closed.
func Classified(tree *bundle.Tree, items []*Item) *bundle.Tree {
	classified := *tree
	classified.Files = nil
	for _, item := range items {
		file := item.File
		if file.Kind != item.TreeKind() {
			file = new(*file)
			file.Kind = item.TreeKind()
		}
		classified.Files = append(classified.Files, file)
	}
	return &classified
}

// isProgram knows the executables of Linux, macOS and Windows.
func isProgram(head []byte) bool {
	magics := []string{"\x7fELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe", "MZ\x90\x00"}
	return slices.ContainsFunc(magics, func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) })
}

var documentExtensions = strings.Fields(
	".py .ipynb .go .js .mjs .ts .java .rb .rs .sh .ps1 .sql .rego .yaml .yml .toml .md .rst .html")

// isDocument knows a script or a write-up, which quotes records that would count
// as calls or as broken lines. A log stays one under any name.
func isDocument(name string, head []byte) bool {
	head = bytes.TrimLeft(head, "[ \t\r\n")
	isJSON := bytes.HasPrefix(head, []byte("{")) && path.Ext(name) != ".ipynb"
	return !isJSON && slices.Contains(documentExtensions, strings.ToLower(path.Ext(name)))
}
