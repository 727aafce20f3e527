package parse

import (
	"hash/maphash"
	"slices"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
	"github.com/govverify/govverify/verify/internal/read/record"
	"github.com/govverify/govverify/verify/internal/read/secret"
)

// remarkPrivate emits a remark for each kind of private data in a decision or a
// receipt. Each member is searched by itself, so that one which has come before can be left out.
func (p *Parser) remarkPrivate(o jsonscan.Scanned) {
	var kinds []string
	for _, m := range o.Members {
		if p.isMachineMade(m.Value(o.Text)) {
			continue
		}
		for _, hit := range p.findPrivate(o.Text[m.KeyStart:m.End]) {
			if !slices.Contains(kinds, hit.Kind) {
				kinds = append(kinds, hit.Kind)
			}
		}
	}
	// Only a record without an ID is known by its text.
	var masked []byte
	if len(kinds) > 0 && !p.draft.Values.Has(model.RequestID) {
		masked = []byte(secret.Mask(string(o.Text[:min(len(o.Text), record.MaxValue)])))
	}
	for _, kind := range kinds {
		p.remark(model.Private, kind, model.Unknown, masked)
	}
}

// findPrivate spares the search of a member that was harmless before, as most in a log are.
func (p *Parser) findPrivate(member []byte) []secret.Hit {
	hash := maphash.Bytes(seed, member)
	slot := &p.harmless[hash%uint64(len(p.harmless))]
	if *slot == hash {
		return nil
	}
	hits := secret.FindPrivate(member)
	if len(hits) == 0 {
		*slot = hash
	}
	return hits
}

// isMachineMade reports whether a value gave the record its ID, a time or a hash.
func (p *Parser) isMachineMade(value []byte) bool {
	for field := range model.Arguments {
		raw := p.draft.Get(field)
		if len(raw) == len(value) && len(raw) > 0 && &raw[0] == &value[0] {
			return true
		}
	}
	return false
}
