// Package logline has the part of package verify that a recorder needs to write a line.
// It imports little, so that a hook can run before the rest of the program is initialised.
package logline

import (
	"github.com/govverify/govverify/verify/internal/read/hashchain"
	"github.com/govverify/govverify/verify/internal/read/secret"
)

// Canonical is verify.CanonicalJSON.
func Canonical(text []byte) ([]byte, error) { return hashchain.Canonical(text) }

// HashArguments is verify.HashArguments.
func HashArguments(arguments []byte) ([]string, error) { return hashchain.HashArguments(arguments) }

// Mask is verify.Mask.
func Mask(text string) string { return secret.Mask(text) }
