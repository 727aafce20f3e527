package parse

import (
	"bytes"
	"encoding/binary"
	"regexp"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
	"github.com/govverify/govverify/verify/internal/read/record"
	"github.com/govverify/govverify/verify/internal/read/source"
)

// setAliases gives p.record its trace, and the other IDs that its entry has for the call.
func (p *Parser) setAliases(o jsonscan.Scanned) {
	p.setOwnAliases()
	var described []source.Path
	if p.described != nil {
		described = p.described.IDs
	}
	for _, paths := range [...][]source.Path{described, p.file.Declared.IDs} {
		for i := range paths {
			p.entry.MoveTo(o)
			alias := paths[i].Find(&p.entry)
			p.addAlias(alias)
			if p.lesson != nil && alias != nil {
				p.lesson.aliases = append(p.lesson.aliases, alias)
			}
		}
	}
}

// setOwnAliases is setAliases for an entry whose other IDs are all fields of the draft.
func (p *Parser) setOwnAliases() {
	r := &p.record
	r.Aliases, r.Trace = r.Aliases[:0], 0
	if p.draft.Values&(1<<model.DecisionID|1<<model.TraceID) == 0 {
		return
	}
	p.addAlias(p.draft.Get(model.DecisionID))
	trace := idText(p.draft.Get(model.TraceID))
	// A traceparent header is a version, the trace's ID, a span's ID and flags.
	if len(trace) == len("00-")+32+len("-")+16+len("-00") && trace[2] == '-' && trace[35] == '-' {
		trace = trace[3:35]
	}
	if len(bytes.Trim(trace, "0")) > 0 {
		r.Trace = model.KeyOf(trace)
	}
}

// addAlias takes one ID, or a list of them.
func (p *Parser) addAlias(raw []byte) {
	add := func(raw []byte) {
		if id := idText(raw); len(id) > 0 && !bytes.Equal(id, p.record.ID) {
			p.record.Aliases = binary.LittleEndian.AppendUint64(p.record.Aliases, keyOf(id))
		}
	}
	add(raw)
	for _, element := range jsonscan.Elements(raw) {
		add(element)
	}
}

// keyOf is model.KeyOf, with a short cut for a UUID.
func keyOf(id []byte) uint64 {
	if record.IsUUID(id) {
		return model.KeyOfFolded(id)
	}
	return model.KeyOf(id)
}

// isOwnID reports whether an ID is a record's own, or one of its aliases.
func isOwnID(r *model.Record, id []byte) bool {
	return keyOf(id) == r.Key || bytes.Contains(r.Aliases, binary.LittleEndian.AppendUint64(nil, keyOf(id)))
}

// idText returns a string or a number as text, unless it stands for no ID.
func idText(raw []byte) []byte {
	id := jsonscan.Trim(jsonscan.Text(raw))
	if jsonscan.IsEmpty(raw) || strings.IndexByte("{[tf", raw[0]) >= 0 || record.IsPlaceholder(id) {
		return nil
	}
	return id
}

// quotedPair finds the members of a JSON object that cannot be read as a whole.
var quotedPair = regexp.MustCompile(`"([\w-]{1,32})"\s*:\s*(?:"([^"\\]{1,512})"|(\d{1,40})\s*[,}])`)

// nameBroken tells the calls that a broken record names, since it may be their decision.
func (p *Parser) nameBroken(text []byte) {
	isNamed := false
	for _, pair := range quotedPair.FindAllSubmatch(text[:min(len(text), record.MaxValue)], -1) {
		field, isField := record.FieldNamed(string(pair[1]))
		if isField && field == model.RequestID {
			isNamed = true
			p.draft.Set(model.RequestID, jsonscan.AppendString(nil, slices.Concat(pair[2], pair[3])))
			p.remark(model.Mention, string(pair[1]), model.Yes, nil)
		}
	}
	p.draft.Reset()
	if !isNamed {
		p.tally.Nameless++
	}
}
