package hashchain

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/govverify/govverify/verify/internal/read/jsonscan"
	"github.com/govverify/govverify/verify/internal/read/record"
)

// maxDepth is the deepest nesting of a line. Sorting scans each level again.
const maxDepth = 101

// HashArguments returns the digest of a call's arguments in canonical form, and
// then the other digests that a policy layer may have taken of the same value.
func HashArguments(arguments []byte) (hashes []string, err error) {
	value, err := check(arguments)
	if err != nil {
		return nil, err
	}
	for text := range record.Recipes(value) {
		sum := sha256.Sum256(text)
		hash := hex.EncodeToString(sum[:])
		if !slices.Contains(hashes, hash) {
			hashes = append(hashes, hash)
		}
	}
	return hashes, nil
}

// Canonical returns a JSON value as a witness writes it, however it has been spaced or escaped since.
func Canonical(text []byte) ([]byte, error) {
	value, err := check(text)
	if err != nil {
		return nil, err
	}
	// The first recipe is the canonical one. It would take a string for the JSON that it holds.
	if value[0] != '"' {
		for first := range record.Recipes(value) {
			return first, nil
		}
	}
	return bytes.Clone(value), nil
}

// check returns the one JSON value that a text is, without the space around it.
func check(text []byte) ([]byte, error) {
	start := jsonscan.Space(text, 0)
	end, fault := jsonscan.Value(text, start)
	switch {
	case fault != jsonscan.None:
		return nil, errors.New(fault.Explain(text, end))
	case jsonscan.Space(text, end) < len(text):
		return nil, errors.New("more text follows the JSON value")
	case !utf8.Valid(text):
		return nil, errors.New("it is not UTF-8")
	case depthOf(text) > maxDepth:
		return nil, fmt.Errorf("it nests deeper than %d levels", maxDepth)
	}
	return text[start:end], nil
}

// depthOf returns how deep a valid JSON value nests.
func depthOf(value []byte) (deepest int) {
	depth := 0
	for i := 0; i < len(value); i++ {
		switch value[i] {
		case '{', '[':
			depth++
			deepest = max(deepest, depth)
		case '}', ']':
			depth--
		case '"':
			end, _ := jsonscan.Value(value, i)
			i = end - 1
		}
	}
	return deepest
}
