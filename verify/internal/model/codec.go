package model

import "encoding/binary"

// A packed record is a fixed head, the key of its ID and its arguments. Then come whichever it has of
// these: the ID as written, its fields, a wide digest, a wide place, and the labels that are not interned.
const (
	atTime, atLine, atFile, atParty       = 0, 8, 12, 14
	atEvent, atNth, atArguments, atDigest = 18, 22, 23, 24
	atFlags, atKeySize, headSize          = 25, 26, 28

	// wide in the place of the digest, or of Nth, says that it follows in full: Nth with its file and line.
	wide = 0xff

	// isUUIDKey is set in the size of a UUID's key, which keeps it apart from an ID with the same bytes.
	isUUIDKey = 1 << 15
)

// The flags of a packed record.
const (
	hasFields = 1 << iota
	isAbridged
	isRespelled // The key does not give the ID as it was written.
)

// Append adds the record's packed form, which holds no pointers, to out.
func (r *Record) Append(out []byte) []byte {
	start := len(out)
	out, keySize, flags := appendKey(append(out, make([]byte, headSize)...), r.ID)
	if len(r.Fields)+len(r.ClearArguments) > 0 {
		flags |= hasFields
	}
	if r.Abridged {
		flags |= isAbridged
	}
	isWidePlace := r.Place.Nth >= wide || uint64(r.Place.Line)>>32 != 0 || r.Place.File>>16 != 0

	head := (*[headSize]byte)(out[start:])
	binary.LittleEndian.PutUint64(head[atTime:], uint64(r.Time))
	binary.LittleEndian.PutUint32(head[atLine:], uint32(r.Place.Line))
	binary.LittleEndian.PutUint16(head[atFile:], uint16(r.Place.File))
	binary.LittleEndian.PutUint32(head[atParty:], uint32(r.partyOrdinal))
	binary.LittleEndian.PutUint32(head[atEvent:], uint32(r.Event.Ordinal()))
	binary.LittleEndian.PutUint16(head[atKeySize:], keySize)
	head[atNth], head[atArguments] = byte(r.Place.Nth), byte(len(r.Arguments))
	head[atDigest], head[atFlags] = byte(min(r.Digest, wide)), flags
	if isWidePlace {
		head[atNth] = wide
	}

	out = append(out, r.Arguments...)
	if flags&isRespelled != 0 {
		out = appendSized(out, r.ID)
	}
	if flags&hasFields != 0 {
		out = appendSized(appendSized(out, r.Fields), r.ClearArguments)
	}
	if r.Digest >= wide {
		out = binary.LittleEndian.AppendUint64(out, r.Digest)
	}
	if isWidePlace {
		out = binary.AppendUvarint(out, uint64(r.Place.File))
		out = binary.AppendUvarint(out, uint64(r.Place.Line))
		out = binary.AppendUvarint(out, r.Place.Nth)
	}
	if r.partyOrdinal == 0 {
		out = appendSized(out, r.Party.label.key)
	}
	if r.Event.Ordinal() == 0 {
		out = append(out, r.Event.label.key...)
	}
	return out
}

// appendKey appends the key of an ID, which is the same for each of its spellings.
func appendKey(out, id []byte) (_ []byte, keySize uint16, flags byte) {
	out, isUUID := appendUUIDKey(out, id)
	if isUUID {
		return out, uuidKeySize | isUUIDKey, 0
	}
	var buffer [UUIDLength]byte
	out, isUUID = appendUUIDKey(out, FoldID(&buffer, id))
	if isUUID {
		return out, uuidKeySize | isUUIDKey, isRespelled
	}
	return append(out, id...), uint16(len(id)), 0
}

// PackedKey returns bytes that two packed records share just if they have the same request ID.
// They are empty for a record that has none.
func PackedKey(packed []byte) []byte {
	size := int(binary.LittleEndian.Uint16(packed[atKeySize:]) &^ isUUIDKey)
	if size == 0 {
		return nil
	}
	return packed[atKeySize : headSize+size]
}

// Unpack is the reverse of Append. The record's ID may lie in the buffer. No parser may be at work meanwhile.
func (l *Labels) Unpack(packed []byte, r *Record, buffer *IDBuffer) {
	head := (*[headSize]byte)(packed)
	r.Time, r.Digest = int64(binary.LittleEndian.Uint64(head[atTime:])), uint64(head[atDigest])
	r.Place = Place{
		File: int(binary.LittleEndian.Uint16(head[atFile:])),
		Line: int(binary.LittleEndian.Uint32(head[atLine:])),
		Nth:  uint64(head[atNth]),
	}
	keySize := binary.LittleEndian.Uint16(head[atKeySize:])
	id, rest := cut(packed[headSize:], int(keySize&^isUUIDKey))
	r.Arguments, rest = cut(rest, int(head[atArguments]))
	flags := head[atFlags]
	switch {
	case flags&isRespelled != 0:
		id, rest = cutSized(rest)
	case keySize&isUUIDKey != 0:
		id = buffer.writeUUID(id)
	}
	r.ID = id
	r.Fields, r.ClearArguments, r.Abridged = nil, nil, flags&isAbridged != 0
	if flags&hasFields != 0 {
		r.Fields, rest = cutSized(rest)
		r.ClearArguments, rest = cutSized(rest)
	}
	if r.Digest == wide {
		r.Digest, rest = binary.LittleEndian.Uint64(rest), rest[8:]
	}
	if r.Place.Nth == wide {
		r.Place, rest = cutPlace(rest)
	}
	r.partyOrdinal = int(binary.LittleEndian.Uint32(head[atParty:]))
	if r.partyOrdinal > 0 {
		r.Party = l.parties.list[r.partyOrdinal-1]
	} else {
		var key []byte
		key, rest = cutSized(rest)
		r.Party = l.newParty(label{key: string(key)})
	}
	ordinal := binary.LittleEndian.Uint32(head[atEvent:])
	if ordinal > 0 {
		r.Event = l.events.list[ordinal-1]
	} else {
		r.Event = l.newEvent(label{key: string(rest)})
	}
}

func cut(packed []byte, size int) (part, rest []byte) { return packed[:size], packed[size:] }

func cutPlace(packed []byte) (_ Place, rest []byte) {
	file, rest := cutNumber(packed)
	line, rest := cutNumber(rest)
	nth, rest := cutNumber(rest)
	return Place{File: int(file), Line: int(line), Nth: nth}, rest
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
