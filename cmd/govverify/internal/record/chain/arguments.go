package chain

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/govverify/govverify/verify/logline"
)

// Canonical returns a call's arguments as they stand in a line.
func Canonical(arguments []byte) ([]byte, error) {
	if !json.Valid(arguments) {
		return nil, errors.New("the arguments are not JSON")
	}
	// In a line they lie one level deep, which counts towards the limit.
	list, err := logline.Canonical(slices.Concat([]byte("["), arguments, []byte("]")))
	if err != nil {
		return nil, err
	}
	return list[1 : len(list)-1], nil
}

// HashArguments returns an arrival's ArgumentsHash and OtherHashes.
func HashArguments(arguments []byte) (hash string, others []string, err error) {
	hashes, err := logline.HashArguments(arguments)
	if err != nil {
		return "", nil, err
	}
	return hashes[0], hashes[1:], nil
}
