package record

import (
	"cmp"
	"encoding/binary"
	"hash/maphash"
	"strings"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
)

func (l *Labels) newParty(own model.Label) *model.Party { return l.fillParty(new(model.Party), own) }

func (l *Labels) fillParty(p *model.Party, own model.Label) *model.Party {
	var raw [model.Session + 1]string
	for rest := own.Text; rest != ""; rest = rest[packedSize(rest):] {
		raw[rest[0]] = rest[3:packedSize(rest)]
	}
	*p = model.Party{
		Label: own, Tenant: plainName(raw[model.Tenant]), Actor: plainName(raw[model.Actor]),
		Display: plainName(raw[model.Display]), Session: plainName(raw[model.Session]),
	}
	if strings.HasPrefix(raw[model.Actor], "{") {
		actor := []byte(raw[model.Actor])
		p.Display = cmp.Or(p.Display, name(jsonscan.First(actor, "display", "email")))
		p.Granted = list(jsonscan.First(actor, "scopes"))
	}
	if isAnonymous(p.Actor) {
		p.Actor = ""
	}
	p.IsService = l.isService(p.Actor)
	if sharesNames(own) {
		p.Tenant, p.Actor = l.shared(p.Tenant), l.shared(p.Actor)
	}
	return p
}

// sharesNames is true of the first labels that are interned, as many as a cache holds.
func sharesNames(own model.Label) bool { return own.Ordinal > 0 && own.Ordinal <= maxCached }

// shared returns one copy for all names that are equal, which then compare by their address.
// It serves the labels that are being interned, and so runs under the lock.
func (l *Labels) shared(name string) string {
	first, isKnown := l.names[name]
	if isKnown {
		return first
	}
	l.names[name] = name
	return name
}

// eventHead is the size of what an event's key has before its fields: two sets of fields, the role and the producer.
const eventHead = 12

func (l *Labels) newEvent(own model.Label) *model.Event { return l.fillEvent(new(model.Event), own) }

// fillEvent copies a template, if it has seen an event that differs only in its tool. Where every
// call has a tool of its own, that spares reading the same words again and again.
func (l *Labels) fillEvent(e *model.Event, own model.Label) *model.Event {
	before, tool, after := cutTool(own.Text)
	slot := &l.templates[(maphash.String(seed, before)+31*maphash.String(seed, after))%uint64(len(l.templates))]
	template := slot.Load()
	isSame := func(key string) bool {
		return len(key) == len(before)+len(after) && key[:len(before)] == before && key[len(before):] == after
	}
	if template == nil || !isSame(template.Label.Text) {
		template = l.readEvent(model.Label{Text: before + after})
		slot.Store(template)
	}
	*e = *template
	e.Label, e.WrittenTool = own, plainName(tool)
	server, bare := splitTool(e.WrittenTool)
	e.Server, e.Tool = cmp.Or(server, e.Server), bare
	if sharesNames(own) {
		e.Run, e.Tool, e.WrittenTool = l.shared(e.Run), l.shared(e.Tool), l.shared(e.WrittenTool)
	}
	return e
}

// cutTool returns the JSON of the tool in an event's key, and the key around that field.
func cutTool(key string) (before, tool, after string) {
	for at := eventHead; at < len(key); at += packedSize(key[at:]) {
		if model.Field(key[at]) == model.Tool {
			end := at + packedSize(key[at:])
			return key[:at], key[at+3 : end], key[end:]
		}
	}
	return key, "", ""
}

// plainName is name, without a copy for a string that has no escape.
func plainName(raw string) string {
	if raw == "" {
		return ""
	}
	if raw[0] == '"' && strings.IndexByte(raw, '\\') < 0 {
		return strings.TrimSpace(raw[1 : len(raw)-1])
	}
	return name([]byte(raw))
}

// readEvent reads a key that has no tool.
func (l *Labels) readEvent(own model.Label) *model.Event {
	head, raw := []byte(own.Text[:eventHead]), unpack(own.Text[eventHead:])
	e := &model.Event{
		Label:      own,
		Role:       model.Role(head[8]),
		Producer:   l.producers[binary.LittleEndian.Uint32(head[8:])>>8],
		Keys:       model.FieldSet(binary.LittleEndian.Uint32(head)),
		Values:     model.FieldSet(binary.LittleEndian.Uint32(head[4:])),
		Run:        name(raw[model.Run]),
		Scenario:   name(raw[model.Scenario]),
		Agent:      name(raw[model.Agent]),
		Tier:       name(raw[model.Tier]),
		Server:     name(raw[model.Server]),
		Source:     name(raw[model.SourceID]),
		Message:    name(raw[model.Message]),
		Reason:     name(raw[model.Reason]),
		Policy:     name(raw[model.Policy]),
		PolicyHash: name(raw[model.PolicyHash]),
		Status:     name(raw[model.Status]),
		Scopes:     list(raw[model.Scopes]),
	}
	e.Doubted = e.Keys&doubted != 0
	e.Chain, e.Hops = delegation(raw[model.Chain], raw[model.Delegation])
	e.Effect, e.Problem = effect(e.Role, &raw)
	if e.Role == model.Receipt && raw[model.Invoked] == nil && !e.Doubted {
		e.Effect = invokedBy(e.Status)
	}
	e.Started = e.Role == model.Receipt && isStart(e.Status)
	e.Outage = e.Role == model.Decision && isOutage(e.Reason)
	e.Troubled = e.Role == model.Receipt && isTrouble(e.Status)
	return e
}
