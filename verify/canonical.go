package verify

import "github.com/govverify/govverify/verify/internal/read/hashchain"

// CanonicalJSON returns a JSON value in the form that a witness's log has: compact, with sorted
// keys, and with only the escapes that JSON requires. Numbers stay as they are written, and so
// does a key that occurs twice. It refuses a value that is not UTF-8, or nests over 101 levels.
func CanonicalJSON(text []byte) ([]byte, error) { return hashchain.Canonical(text) }

// HashArguments returns each arguments_hash that an audit accepts for a call's arguments, which
// are JSON. The first is the SHA-256 of their [CanonicalJSON], in hexadecimal.
func HashArguments(arguments []byte) ([]string, error) { return hashchain.HashArguments(arguments) }
