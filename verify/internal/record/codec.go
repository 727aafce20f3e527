package record

import "encoding/binary"

// Append adds the record's packed form, which holds no pointers, to out.
func (r *Record) Append(out []byte) []byte {
	out = appendBytes(out, r.ID)
	out = binary.LittleEndian.AppendUint64(out, uint64(r.Time))
	out = binary.LittleEndian.AppendUint64(out, r.Digest)
	out = binary.AppendUvarint(out, uint64(r.File))
	out = binary.AppendUvarint(out, uint64(r.Line))
	out = binary.AppendUvarint(out, r.Nth)
	out = appendBytes(out, r.Arguments)
	if r.partyOrdinal > 0 {
		return r.Call.label.append(binary.AppendUvarint(out, uint64(r.partyOrdinal)))
	}
	return r.Call.label.append(r.Party.label.append(out))
}

// PackedID returns the request ID of a packed record.
func PackedID(packed []byte) []byte {
	id, _ := cutBytes(packed)
	return id
}

// Unpack is the reverse of Append. No parser may be at work meanwhile.
func (l *Labels) Unpack(packed []byte, r *Record) {
	r.ID, packed = cutBytes(packed)
	r.Time, r.Digest = int64(binary.LittleEndian.Uint64(packed)), binary.LittleEndian.Uint64(packed[8:])
	file, packed := cutNumber(packed[16:])
	line, packed := cutNumber(packed)
	r.File, r.Line = int(file), int(line)
	r.Nth, packed = cutNumber(packed)
	r.Arguments, packed = cutBytes(packed)
	var key []byte
	ordinal, packed := cutNumber(packed)
	if ordinal > 0 {
		r.Party = l.parties.list[ordinal-1]
	} else {
		key, packed = cutBytes(packed)
		r.Party = l.newParty(label{key: string(key)})
	}
	if ordinal, packed = cutNumber(packed); ordinal > 0 {
		r.Call = l.calls.list[ordinal-1]
	} else {
		key, _ = cutBytes(packed)
		r.Call = l.newCall(label{key: string(key)})
	}
}

func (l *label) append(out []byte) []byte {
	if out = binary.AppendUvarint(out, uint64(l.ordinal)); l.ordinal == 0 {
		out = appendBytes(out, l.key)
	}
	return out
}

func appendBytes[S string | []byte](out []byte, s S) []byte {
	return append(binary.AppendUvarint(out, uint64(len(s))), s...)
}

func cutNumber(packed []byte) (n uint64, rest []byte) {
	for i := 0; ; i++ {
		if n |= uint64(packed[i]&0x7f) << (7 * i & 63); packed[i] < 0x80 {
			return n, packed[i+1:]
		}
	}
}

func cutBytes(packed []byte) (value, rest []byte) {
	n, rest := cutNumber(packed)
	return rest[:n], rest[n:]
}
