// Package logline has the part of package verify that a recorder needs to write a line.
// It imports little, so that a hook can run before the rest of the program is initialised.
package logline

import (
	"github.com/govverify/govverify/verify/internal/read/hashchain"
	"github.com/govverify/govverify/verify/internal/read/secret"
)

// Canonical returns a JSON value in the form that a witness's log has: compact, with sorted
// keys, and with only the escapes that JSON requires. Numbers stay as they are written, and so
// does a key that occurs twice. It refuses a value that is not UTF-8, or nests over 101 levels.
func Canonical(text []byte) ([]byte, error) { return hashchain.Canonical(text) }

// HashArguments is verify.HashArguments.
func HashArguments(arguments []byte) ([]string, error) { return hashchain.HashArguments(arguments) }

// Mask is verify.Mask.
func Mask(text string) string { return secret.Mask(text) }
