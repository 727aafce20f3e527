package parse

import (
	"bytes"
	"strings"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
)

// An unreadPart is an entry, or a part of one, that gave no record.
type unreadPart struct {
	place model.Place
	// start and end locate it in unreadText.
	start, end int
}

// noteUnread holds a text back, since the entry around it may yet take its place.
func (p *Parser) noteUnread(text []byte) {
	if p.Unread != nil && !p.file.IsAccountedFor && p.place.Line >= p.file.ReportEnd && len(jsonscan.Trim(text)) > 0 {
		start := len(p.unreadText)
		p.unreadText = append(p.unreadText, text...)
		p.unread = append(p.unread, unreadPart{p.place, start, len(p.unreadText)})
	}
}

// noteShell notes what a wrapper says beside what it wraps, for it too may name a request.
func (p *Parser) noteShell(o jsonscan.Scanned, isWrapped func(member int) bool) {
	if p.Unread == nil {
		return
	}
	var shell []byte
	for i, m := range o.Members {
		if !isWrapped(i) {
			shell = appendMember(shell, o.Text, m)
		}
	}
	p.noteUnread(closeObject(shell))
}

// flushUnread hands over what was held back.
func (p *Parser) flushUnread() {
	for _, part := range p.unread {
		p.Unread(part.place, p.unreadText[part.start:part.end])
	}
	p.unread, p.unreadText = p.unread[:0], p.unreadText[:0]
}

// dismiss counts an object that is known to be no record.
func (p *Parser) dismiss(text []byte) {
	p.tally.Ignored++
	p.tally.Dismissed++
	p.accounted++
	p.noteSecrets(text)
}

// noteBeside notes the text before or after an object, less the ID of that object's own record.
func (p *Parser) noteBeside(text []byte) {
	isPunctuation := func(r rune) bool { return strings.ContainsRune(" \t\"'()[]{}<>,;=|", r) }
	if len(p.record.ID) == 0 || !bytes.Contains(text, p.record.ID) {
		p.noteUnread(text)
		return
	}
	var others []byte
	for rest := text; len(rest) > 0; {
		end := bytes.IndexFunc(rest, isPunctuation)
		if end < 0 {
			end = len(rest)
		}
		if model.KeyOf(bytes.TrimRight(rest[:end], ":.")) != p.record.Key {
			others = append(others, rest[:end]...)
		}
		next := min(end+1, len(rest))
		others, rest = append(others, rest[end:next]...), rest[next:]
	}
	p.noteUnread(others)
}
