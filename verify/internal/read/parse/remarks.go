package parse

import (
	"bytes"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
	"github.com/govverify/govverify/verify/internal/read/record"
	"github.com/govverify/govverify/verify/internal/read/secret"
	"github.com/govverify/govverify/verify/internal/read/source"
)

// ignore counts an object that is neither a record nor a wrapper.
func (p *Parser) ignore(text []byte) {
	p.tally.Ignored++
	p.noteUnread(text)
	if p.file.IsContext {
		p.noteSecrets(text)
		return
	}
	if p.toolLine != nil && !p.file.IsAccountedFor {
		p.place.Nth++
		p.Emit(p.remarker.Remark(*p.toolLine, p.place), text)
	}
	p.tally.Objects++
	if p.tally.ObjectLine == 0 {
		p.tally.ObjectLine = p.place.Line
	}
	// A key such as req_id is too often a server's own counter.
	if p.Unread == nil && p.draft.HasNative(model.RequestID) && len(p.file.Descriptions) == 0 {
		p.remark(model.Mention, "", model.Unknown, nil)
	}
	p.noteSecrets(text)
}

// noteSecrets notes the secrets in an object under the request that it names.
func (p *Parser) noteSecrets(text []byte) {
	if !p.hasSecret {
		return
	}
	hits := secret.Find(text)
	if len(hits) > 0 {
		p.secretsNoted += len(hits)
		p.remarkSecrets(text, hits, 0)
	}
}

// remarkSecrets emits one for each hit in a text that lies at an offset in what was
// searched. A hit is cited on its own line, unless it belongs to a request.
func (p *Parser) remarkSecrets(text []byte, hits []secret.Hit, offset int) {
	line, masked := p.place.Line, []byte(secret.Mask(string(text[:min(len(text), record.MaxValue)])))
	for _, hit := range hits {
		p.interner.RememberSecret(text[hit.Start-offset : min(hit.End-offset, len(text))])
		p.place.Line = line
		if !p.draft.Values.Has(model.RequestID) {
			p.place.Line += bytes.Count(text[:hit.Start-offset], []byte("\n"))
		}
		p.remark(model.Secret, hit.Kind, model.Unknown, masked)
	}
	p.place.Line = line
}

func (p *Parser) unreadable(text []byte, cause string, looksLikeLog bool) {
	p.tally.Unreadable++
	p.draft.Reset()
	effect := model.No
	if looksLikeLog {
		effect = model.Yes
		p.nameBroken(text)
	}
	p.remark(model.Unreadable, cause, effect, text)
}

// remark emits one about the request in p.draft, if there is one.
func (p *Parser) remark(role model.Role, reason string, effect model.Effect, text []byte) {
	var f record.Draft
	for _, field := range []model.Field{model.RequestID, model.Run, model.Scenario, model.Tool} {
		raw := p.draft.Get(field)
		if raw != nil {
			f.Set(field, raw)
		}
	}
	f.Set(model.Reason, jsonscan.AppendString(nil, reason))
	f.Set(model.Invoked, []byte([...]string{model.Unknown: "null", model.Yes: "true", model.No: "false"}[effect]))
	p.place.Nth++
	r := model.Record{ID: f.ID(), Place: p.place, Key: record.StableDigest(text)}
	if len(r.ID) > 0 {
		r.Key = model.KeyOf(r.ID)
	}
	r.Event = p.interner.Event(&f, role, source.Native)
	record.SetParty(&r, p.interner.Party(&f))
	p.Emit(&r, text)
}
