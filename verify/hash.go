package verify

import "github.com/govverify/govverify/verify/internal/read/hashchain"

// HashArguments returns each arguments_hash that an audit accepts for a call's arguments, which are JSON.
// The first is the SHA-256, in hexadecimal, of their compact form with sorted keys.
func HashArguments(arguments []byte) ([]string, error) { return hashchain.HashArguments(arguments) }
