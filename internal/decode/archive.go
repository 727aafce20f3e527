package decode

import "bytes"

// TarBlock is the size of a tar member's header, and so of the head that tells an archive.
const TarBlock = 512

// IsZip knows the magic of a zip file, empty or not.
func IsZip(head []byte) bool {
	return bytes.HasPrefix(head, []byte("PK\x03\x04")) || bytes.HasPrefix(head, []byte("PK\x05\x06"))
}

// IsTar knows the magic of POSIX and of GNU tar.
func IsTar(head []byte) bool {
	return len(head) >= TarBlock && (string(head[257:263]) == "ustar\x00" || string(head[257:265]) == "ustar  \x00")
}

// IsArchive reports whether decompressed content begins like a zip or tar file.
func IsArchive(head []byte) bool { return IsZip(head) || IsTar(head) }
