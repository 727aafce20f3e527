package query

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"strings"
)

const billion = 1_000_000_000

// A sum has nine decimal places. Its parts are whole numbers, so it does not depend on the order of its terms.
type sum struct{ billions, units, billionths int64 }

// maxTerm is the largest number that has an exact whole part as a float.
const maxTerm = 1 << 53

func newSum(term float64) (sum, error) {
	if math.IsNaN(term) || math.Abs(term) > maxTerm {
		return sum{}, fmt.Errorf("%g is too large to be added exactly", term)
	}
	// The shortest decimal that stands for a float is the number that the log had.
	exact, _ := new(big.Rat).SetString(fmt.Sprint(term))
	fraction, _ := exact.Sub(exact, new(big.Rat).SetInt64(int64(term))).Float64()
	whole := int64(term)
	return sum{billions: whole / billion, units: whole % billion, billionths: int64(math.Round(fraction * billion))}, nil
}

func (s *sum) add(other sum) {
	s.billions += other.billions
	s.units += other.units
	s.billionths += other.billionths
}

func (s sum) number() json.Number {
	total := new(big.Rat).SetInt64(s.billions)
	total.Mul(total, big.NewRat(billion, 1))
	total.Add(total, big.NewRat(s.units, 1))
	total.Add(total, big.NewRat(s.billionths, billion))
	return json.Number(strings.TrimSuffix(strings.TrimRight(total.FloatString(9), "0"), "."))
}
