// Package parse turns entries into records.
//
// A Parser finds the objects in an entry, takes off a shipper's wrapping, and maps a
// product's names onto the native fields. Every entry is counted as read, ignored or
// unreadable, and is searched for secrets. A parser keeps only caches between chunks, so
// the records do not depend on which parser is given which chunk.
package parse

import (
	"bytes"
	"regexp"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/frame"
	"github.com/govverify/govverify/verify/internal/read/hashchain"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
	"github.com/govverify/govverify/verify/internal/read/record"
	"github.com/govverify/govverify/verify/internal/read/secret"
	"github.com/govverify/govverify/verify/internal/read/source"
)

// maxWrapping is how deep entries may lie inside one another.
const maxWrapping = 8

// A nesting says how far an object stands on its own. The less it does, the more plainly it must state its role.
type nesting uint8

const (
	alone  nesting = iota
	nested         // It lies under a key, such as data, that need not be a wrapper's.
	stored         // It was made of what a store keeps beside and under attributes.
	inText         // It was made of the pairs in a line of text.
)

// A File is what the parser knows of the file that a chunk comes from.
type File struct {
	// Index is the file's place among the audit's files.
	Index int
	// Declared is what the user has said of the whole file.
	Declared source.Declared
	// Descriptions are the user's, for this file.
	Descriptions []*source.Description
	// Leftovers are the user's too, for the entries that give no record otherwise.
	Leftovers []*source.Description
	// IsContext says that the file is described as context, and as nothing else.
	IsContext bool
	// IsAccountedFor says that the file is known to hold no record, so that Unread is not told of its lines.
	IsAccountedFor bool
	// ReportEnd is the line on which one of govverify's reports ends. Unread is not told of the lines before it.
	ReportEnd int
	// IsClutter says that the file is no part of the evidence, so that a secret in it is no finding.
	IsClutter bool
}

// A Parser turns chunks into records. It is not safe for concurrent use.
type Parser struct {
	// Emit receives each record, with the JSON that it was read from.
	Emit func(r *model.Record, text []byte)
	// Mapped, if set, is told which key or path gave each field of a record.
	Mapped func(role model.Role, field model.Field, from string)
	// Unread, if set, is given each line, element or object that gave no record and is not known to hold none.
	Unread func(place model.Place, text []byte)
	// Event, if set, is given each line of context that has a time and no request ID.
	Event func(place model.Place, time int64, source string, text []byte)
	// KeepFields asks for each record's Fields in full, and for its ClearArguments.
	KeepFields bool
	// Links, if set, is given each line of a witness's log.
	Links *hashchain.Collector

	interner *record.Interner
	// remarker makes the remarks that follow a record, whose labels may lie in the interner's buffer.
	remarker *record.Interner
	matcher  record.Matcher
	planner  planner
	keys     keyCache
	clock    clock
	// harmless has the hashes of members in which no private data was found.
	harmless [1024]uint64
	members  [maxWrapping + 1][]jsonscan.Member

	file, plannedFile *File
	tally             record.Tally
	place             model.Place
	depth             int
	// copyID is what a shipper's repeats of the entry share.
	copyID []byte
	// hasSecret says that the entry holds a secret, and secretsNoted how many have been noted under a record.
	hasSecret    bool
	secretsNoted int

	// accounted counts the records made, and the objects known to be none.
	accounted int
	// unwrapped counts the wrappers that have been taken off.
	unwrapped int
	// unread holds the parts of the entry that gave no record.
	unread     []unreadPart
	unreadText []byte

	// nesting says how far the object that is being read stands on its own.
	nesting nesting
	// labels are those of the store's row that is being read.
	labels              jsonscan.Scanned
	labelsMayGiveFields bool
	// flats has, for each depth, the object that was made of an entry in another form.
	flats [maxWrapping]flatObject
	entry source.Entry
	// described is the description that is being applied, or nil.
	described *source.Description
	// lesson is nil unless the object that is being read is traced.
	lesson *lesson
	// native is what the draft held before a description was applied.
	native record.Draft

	fields []byte
	draft  record.Draft
	// others has the members that gave the draft no field, and othersDigest stands for them.
	others       []jsonscan.Member
	othersDigest uint64
	from         [model.FieldCount]string
	record       model.Record
	// offers has the keys that could have given the draft its identity or its outcome.
	offers []offer
	rivals []rival
	// toolLine is set if the object would be an arrival, had it a key for its ID or its caller.
	toolLine *record.Remark
}

// NewParser returns a parser that interns in labels.
func NewParser(labels *record.Labels) *Parser {
	return &Parser{interner: labels.NewInterner(), remarker: labels.NewInterner()}
}

// Parse emits the chunk's records, and returns a tally that is valid until the
// next call.
func (p *Parser) Parse(c *frame.Chunk, file *File) *record.Tally {
	p.file, p.plannedFile, p.entry.Declared = file, file.planned(), &file.Declared
	p.tally = record.Tally{Producers: p.tally.Producers[:0], Namers: p.tally.Namers[:0]}
	// The entries that have no plan are searched for secrets together, and more of them the longer that goes on.
	batch := 1
	for rest := c.Entries; len(rest) > 0; {
		if count := p.readBatch(c, rest); count > 0 {
			rest, batch = rest[count:], 1
			continue
		}
		batch = min(batch, len(rest))
		p.parseEntries(c, rest[:batch])
		rest, batch = rest[batch:], 2*batch
	}
	return &p.tally
}

// begin moves to an entry. It leaves room in Nth for the records inside it.
func (p *Parser) begin(e *frame.Entry) {
	p.place = model.Place{File: p.file.Index, Line: e.Line, Nth: e.Nth << 24}
}

func (p *Parser) parseEntries(c *frame.Chunk, entries []frame.Entry) {
	base := entries[0].Start
	hits := secret.Find(c.Data[base:entries[len(entries)-1].End])
	if p.file.IsClutter {
		hits = nil
	}
	for i := range entries {
		e := &entries[i]
		text := c.Text(e)
		own := 0
		for own < len(hits) && base+hits[own].Start <= e.End {
			own++
		}
		p.begin(e)
		p.hasSecret, p.secretsNoted = own > 0, 0
		switch e.Kind {
		case frame.Content:
			p.line(text)
		case frame.Prose:
			p.tally.Ignored++
		case frame.Broken:
			p.unreadable(text, e.Cause, true)
		}
		if e.Kind != frame.Content {
			p.noteUnread(text)
		}
		p.flushUnread()
		if p.secretsNoted < own { // These lie in no object, and so belong to no request.
			p.draft.Reset()
			p.place.Line = e.Line
			p.remarkSecrets(text, hits[p.secretsNoted:own], e.Start-base)
		}
		hits = hits[own:]
	}
}

// line reads an entry. If it gives no record and is no wrapper, all of it is unread.
func (p *Parser) line(text []byte) {
	accounted, noted, wrappers := p.accounted, len(p.unread), p.unwrapped
	isBare := len(text) > 0 && text[0] == '{' && text[len(text)-1] == '}'
	if isBare || !p.pairs(text) {
		p.objects(text)
	}
	if p.accounted == accounted && (p.unwrapped == wrappers || !isBare) {
		p.unread = p.unread[:noted]
		p.noteUnread(text)
	}
}

// objects reads the objects in a line, with or without text around them.
func (p *Parser) objects(text []byte) {
	for first := true; first || len(text) > 0; first = false {
		start := 0
		if len(text) < 2 || text[0] != '{' || text[1] != '"' {
			start = p.findObject(text, first)
			if start < 0 {
				return
			}
		}
		size := p.readByPlan(text[start:])
		if size == 0 {
			members := &p.members[p.depth]
			*members = (*members)[:0]
			var fault jsonscan.Fault
			size, fault = jsonscan.Object(text[start:], 0, members)
			if fault != jsonscan.None {
				p.salvage(text, start, start+size, fault)
				return
			}
			p.record.ID = nil
			p.readAndLearn(jsonscan.Scanned{Text: text[start : start+size], Members: *members})
		}
		if start > 0 {
			p.noteBeside(text[:start])
		}
		text = text[start+size:]
	}
}

// findObject returns where the next object starts or, having dealt with the
// text in another way, -1.
func (p *Parser) findObject(text []byte, first bool) int {
	if jsonscan.IsValue(text) && text[0] != '{' && p.unwrapValue(text, alone) {
		return -1
	}
	start := 0
	for ; start < len(text); start++ {
		at := bytes.IndexByte(text[start:], '{')
		if at < 0 {
			start = len(text)
			break
		}
		start += at
		next := jsonscan.Space(text, start+1)
		isBare := next == len(text) || text[next] == '}'
		if next < len(text) && text[next] == '"' || start == 0 && isBare {
			break
		}
	}
	before := text[:start]
	switch {
	case bytes.ContainsAny(before, `"'`) && frame.NamesRequest(before):
		p.unreadable(text, "it names a request, and is not a whole JSON object", true)
		p.noteUnread(before)
	case first && isTornOff(before, text):
		p.unreadable(text, "it is the end of a JSON object that has lost its beginning", false)
		p.noteUnread(before)
	case bytes.HasPrefix(text, []byte("Line limit: ")) && bytes.Contains(text, []byte(" reached")):
		p.partial(jsonscan.Scanned{Text: text}, "Grafana's line limit was reached")
	case start == len(text) && first:
		p.tally.Ignored++
	case start == len(text):
		p.noteBeside(text)
	}
	if start == len(text) {
		return -1
	}
	return start
}

// betweenMembers finds the end of one member of an object, and the key of the next.
var betweenMembers = regexp.MustCompile(`^[^{=]*["\del\]}], ?"\w+": ?`)

// isTornOff reports whether a line ends an object, and has some of its members before any opening brace.
func isTornOff(beforeBrace, line []byte) bool {
	return bytes.HasSuffix(line, []byte("}")) && betweenMembers.Match(beforeBrace)
}

// salvage reports a broken object, and reads a whole one that a restarted
// writer has put straight after it.
func (p *Parser) salvage(text []byte, start, at int, fault jsonscan.Fault) {
	const searched = 1 << 20
	p.noteUnread(text)
	isCutOff := start == 0 && fault == jsonscan.Short && len(text) > 1
	p.unreadable(text, fault.Explain(text, at), isCutOff || frame.NamesRequest(text[:min(len(text), searched)]))
	next := bytes.LastIndex(text[:min(at+2, len(text))], []byte(`{"`))
	if next > start && fault == jsonscan.Syntax && jsonscan.IsValue(text[next:]) {
		p.objects(text[next:])
	}
}
