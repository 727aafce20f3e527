package model

import "encoding/binary"

// UUIDLength is the length of a UUID with its hyphens.
const UUIDLength = 36

// FoldID returns the form in which request IDs are compared. A UUID is put in
// lower case, in the buffer; any other ID is returned as it is.
func FoldID(buffer *[UUIDLength]byte, id []byte) []byte {
	if !hasUUIDShape(id) {
		return id
	}
	// Bit 6 marks a letter, and bit 5 makes it small.
	for _, at := range [...]int{0, 8, 16, 24, UUIDLength - 8} {
		word := binary.LittleEndian.Uint64(id[at:])
		binary.LittleEndian.PutUint64(buffer[at:], word|word>>1&(0x20*eachByte))
	}
	if string(buffer[:]) == string(id) || !IsUUID(buffer[:]) {
		return id
	}
	return buffer[:]
}

func hasUUIDShape(id []byte) bool {
	return len(id) == UUIDLength && id[8] == '-' && id[13] == '-' && id[18] == '-' && id[23] == '-'
}

// SameID reports whether two request IDs are one.
func SameID(a, b []byte) bool {
	var foldedA, foldedB [UUIDLength]byte
	return string(a) == string(b) || string(FoldID(&foldedA, a)) == string(FoldID(&foldedB, b))
}
