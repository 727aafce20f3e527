package record

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
)

// Most request IDs are UUIDs, and in text they are much of a packed record. So a record
// keeps a key that holds two hex digits in each byte.

// uuidLength is the length of a UUID with its hyphens.
const uuidLength = 36

// eachByte, times a byte, repeats that byte through a word.
const eachByte = 0x0101010101010101

// IsUUID reports whether an ID is a UUID in lower case.
func IsUUID(id []byte) bool {
	_, _, isUUID := uuidKey(id)
	return isUUID
}

// appendUUIDKey appends the key of a UUID in lower case, and nothing for any other ID.
func appendUUIDKey(out, id []byte) (_ []byte, isUUID bool) {
	first, second, isUUID := uuidKey(id)
	if !isUUID {
		return out, false
	}
	out = binary.LittleEndian.AppendUint64(out, first)
	return binary.LittleEndian.AppendUint64(out, second), true
}

func uuidKey(id []byte) (first, second uint64, isUUID bool) {
	if len(id) != uuidLength || id[8] != '-' || id[13] != '-' || id[18] != '-' || id[23] != '-' {
		return 0, 0, false
	}
	text := (*[uuidLength]byte)(id)
	order := binary.LittleEndian
	a := order.Uint64(text[0:])
	b := uint64(order.Uint32(text[9:])) | uint64(order.Uint32(text[14:]))<<32
	c := uint64(order.Uint32(text[19:])) | uint64(order.Uint32(text[24:]))<<32
	d := order.Uint64(text[28:])
	va, vb, vc, vd := valuesOf(a), valuesOf(b), valuesOf(c), valuesOf(d)
	// Any character but a hex digit is not written back as itself.
	differences := (digitsOf(va) ^ a) | (digitsOf(vb) ^ b) | (digitsOf(vc) ^ c) | (digitsOf(vd) ^ d)
	return va | vb<<4, vc | vd<<4, differences == 0
}

// writeUUID fills the buffer with the UUID that has this key.
func writeUUID(text *[uuidLength]byte, key []byte) []byte {
	const low = 0x0f * eachByte
	order := binary.LittleEndian
	first, second := order.Uint64(key), order.Uint64(key[8:])
	b, c := digitsOf(first>>4&low), digitsOf(second&low)
	order.PutUint64(text[0:], digitsOf(first&low))
	order.PutUint32(text[9:], uint32(b))
	order.PutUint32(text[14:], uint32(b>>32))
	order.PutUint32(text[19:], uint32(c))
	order.PutUint32(text[24:], uint32(c>>32))
	order.PutUint64(text[28:], digitsOf(second>>4&low))
	text[8], text[13], text[18], text[23] = '-', '-', '-', '-'
	return text[:]
}

// valuesOf turns eight hex digits into their values. The letters are those with bit 6 set.
func valuesOf(digits uint64) uint64 {
	const low = 0x0f * eachByte
	return (digits&low + 9*(digits>>6&eachByte)) & low
}

// digitsOf turns eight values below 16 into hex digits in lower case.
func digitsOf(values uint64) uint64 {
	isLetter := (values + 6*eachByte) >> 4 & eachByte
	return values + '0'*eachByte + ('a'-'0'-10)*isLetter
}

// decodeLowerHex reads a SHA-256 in lower case, eight digits at a time, and reports whether the text is one.
func decodeLowerHex(sum *[sha256.Size]byte, text []byte) bool {
	var differences uint64
	for i := 0; i < len(sum); i += 4 {
		digits := binary.LittleEndian.Uint64(text[2*i:])
		values := valuesOf(digits)
		differences |= digitsOf(values) ^ digits
		pairs := (values<<4 | values>>8) & 0x00ff00ff00ff00ff
		pairs = (pairs | pairs>>8) & 0x0000ffff0000ffff
		binary.LittleEndian.PutUint32(sum[i:], uint32(pairs|pairs>>16))
	}
	return differences == 0
}

// FoldID returns the form in which IDs are compared: a UUID in lower case, and any other ID as it is.
func FoldID(id []byte) []byte {
	if len(id) != uuidLength || id[8] != '-' || IsUUID(id) || !IsUUID(bytes.ToLower(id)) {
		return id
	}
	return bytes.ToLower(id)
}
