package record

import (
	"encoding/binary"

	"github.com/govverify/govverify/verify/internal/model"
)

// A packed record is a fixed head, its ID and its arguments. Then come whichever it has of these: its
// aliases, its fields, its trace, a wide digest, a wide place, and the labels that are not interned.
const (
	atTime, atLine, atFile, atParty       = 0, 8, 12, 14
	atEvent, atNth, atArguments, atDigest = 18, 22, 23, 24
	atFlags, atIDSize, headSize           = 25, 26, 28
	// wide in the place of the digest, or of Nth, says that it follows in full. Nth comes with its file and line.
	wide = 0xff
)

// The flags of a packed record.
const (
	hasFields = 1 << iota
	hasAliases
	hasTrace
	isAbridged
	isShipped
	isPackedUUID
	hasInternedFields
)

func flagIf(isSet bool, flag byte) byte {
	if isSet {
		return flag
	}
	return 0
}

// Append adds a record's packed form, which holds no pointers, to out.
func (l *Labels) Append(out []byte, r *model.Record) []byte {
	start := len(out)
	out, isUUID := appendUUIDKey(append(out, make([]byte, headSize)...), r.ID)
	if !isUUID {
		out = append(out, r.ID...)
	}
	flags := flagIf(r.FieldsOrdinal == 0 && len(r.Fields)+len(r.ClearArguments) > 0, hasFields) |
		flagIf(r.FieldsOrdinal > 0, hasInternedFields) | flagIf(len(r.Aliases) > 0, hasAliases) |
		flagIf(r.Trace != 0, hasTrace) | flagIf(r.Abridged, isAbridged) | flagIf(r.IsShipped, isShipped) |
		flagIf(isUUID, isPackedUUID)
	isWidePlace := r.Place.Nth >= wide || uint64(r.Place.Line)>>32 != 0 || r.Place.File>>16 != 0
	head := (*[headSize]byte)(out[start:])
	binary.LittleEndian.PutUint64(head[atTime:], uint64(r.Time))
	binary.LittleEndian.PutUint32(head[atLine:], uint32(r.Place.Line))
	binary.LittleEndian.PutUint16(head[atFile:], uint16(r.Place.File))
	binary.LittleEndian.PutUint32(head[atParty:], uint32(r.PartyOrdinal))
	binary.LittleEndian.PutUint32(head[atEvent:], uint32(r.Event.Label.Ordinal))
	binary.LittleEndian.PutUint16(head[atIDSize:], uint16(len(out)-start-headSize))
	head[atNth], head[atArguments] = byte(r.Place.Nth), byte(len(r.Arguments))
	head[atDigest], head[atFlags] = byte(min(r.Digest, wide)), flags
	if isWidePlace {
		head[atNth] = wide
	}
	out = append(out, r.Arguments...)
	if flags&hasAliases != 0 {
		out = appendSized(out, r.Aliases)
	}
	if flags&hasFields != 0 {
		out = appendSized(appendSized(out, r.Fields), r.ClearArguments)
	}
	if flags&hasInternedFields != 0 {
		out = binary.LittleEndian.AppendUint32(out, uint32(r.FieldsOrdinal))
	}
	if flags&hasTrace != 0 {
		out = binary.LittleEndian.AppendUint64(out, r.Trace)
	}
	if r.Digest >= wide {
		out = binary.LittleEndian.AppendUint64(out, r.Digest)
	}
	if isWidePlace {
		out = binary.AppendUvarint(out, uint64(r.Place.File))
		out = binary.AppendUvarint(out, uint64(r.Place.Line))
		out = binary.AppendUvarint(out, r.Place.Nth)
	}
	if r.PartyOrdinal == 0 {
		out = appendSized(out, r.Party.Label.Text)
	}
	if r.Event.Label.Ordinal == 0 {
		out = append(out, r.Event.Label.Text...)
	}
	return out
}

// Unpack is the reverse of Append. The record's ID and labels may lie in the buffer. No parser may be at work meanwhile.
func (l *Labels) Unpack(packed []byte, r *model.Record, buffer *model.Buffer) {
	head := (*[headSize]byte)(packed)
	r.Time, r.Digest = int64(binary.LittleEndian.Uint64(head[atTime:])), uint64(head[atDigest])
	r.Place = model.Place{
		File: int(binary.LittleEndian.Uint16(head[atFile:])),
		Line: int(binary.LittleEndian.Uint32(head[atLine:])),
		Nth:  uint64(head[atNth]),
	}
	flags, rest := head[atFlags], packed[headSize:]
	r.ID, rest = cut(rest, int(binary.LittleEndian.Uint16(head[atIDSize:])))
	r.Arguments, rest = cut(rest, int(head[atArguments]))
	if flags&isPackedUUID != 0 {
		r.ID = writeUUID(&buffer.ID, r.ID)
	}
	r.Fields, r.ClearArguments, r.Aliases, r.Trace, r.FieldsOrdinal = nil, nil, nil, 0, 0
	r.Abridged, r.IsShipped, r.IsHashOnly = flags&isAbridged != 0, flags&isShipped != 0, IsHashOnly(r.Arguments)
	if flags&hasAliases != 0 {
		r.Aliases, rest = cutSized(rest)
	}
	if flags&hasFields != 0 {
		r.Fields, rest = cutSized(rest)
		r.ClearArguments, rest = cutSized(rest)
	}
	if flags&hasInternedFields != 0 {
		r.FieldsOrdinal, rest = int32(binary.LittleEndian.Uint32(rest)), rest[4:]
		r.Fields = l.fields.list[r.FieldsOrdinal-1].Label
	}
	if flags&hasTrace != 0 {
		r.Trace, rest = binary.LittleEndian.Uint64(rest), rest[8:]
	}
	if r.Digest == wide {
		r.Digest, rest = binary.LittleEndian.Uint64(rest), rest[8:]
	}
	if r.Place.Nth == wide {
		r.Place, rest = cutPlace(rest)
	}
	r.PartyOrdinal = int32(binary.LittleEndian.Uint32(head[atParty:]))
	if r.PartyOrdinal > 0 {
		r.Party = l.parties.list[r.PartyOrdinal-1]
	} else {
		var key []byte
		key, rest = cutSized(rest)
		r.Party = l.fillParty(&buffer.Party, model.Label{Text: string(key)})
	}
	ordinal := binary.LittleEndian.Uint32(head[atEvent:])
	if ordinal > 0 {
		r.Event = l.events.list[ordinal-1]
	} else {
		r.Event = l.fillEvent(&buffer.Event, model.Label{Text: string(rest)})
	}
}

// Aliases returns those of a packed record.
func (l *Labels) Aliases(packed []byte) (aliases []byte) {
	if packed[atFlags]&hasAliases != 0 {
		aliases, _ = cutSized(packed[headSize+int(binary.LittleEndian.Uint16(packed[atIDSize:]))+int(packed[atArguments]):])
	}
	return aliases
}

func cut(packed []byte, size int) (part, rest []byte) { return packed[:size], packed[size:] }

func cutPlace(packed []byte) (_ model.Place, rest []byte) {
	file, rest := cutNumber(packed)
	line, rest := cutNumber(rest)
	nth, rest := cutNumber(rest)
	return model.Place{File: int(file), Line: int(line), Nth: nth}, rest
}

func cutNumber(packed []byte) (n uint64, rest []byte) {
	n, size := binary.Uvarint(packed)
	return n, packed[size:]
}

func appendSized[S string | []byte](out []byte, text S) []byte {
	return append(binary.AppendUvarint(out, uint64(len(text))), text...)
}

func cutSized(packed []byte) (text, rest []byte) {
	size, rest := cutNumber(packed)
	return cut(rest, int(size))
}
