package secret

import (
	"cmp"
	"slices"
	"strings"
)

// Placeholder stands where Mask removed something.
const Placeholder = "[redacted]"

// Mask replaces the credentials and the private data in s with Placeholder. A
// credential goes wherever it stands again in s, under whatever name.
func Mask(s string) string {
	text := []byte(s)
	credentials := Find(text)
	masked := without(s, merge(append(FindPrivate(text), credentials...)))
	if len(credentials) == 0 {
		return masked
	}
	const minRepeat = 6
	var repeats []string
	for _, hit := range credentials {
		if hit.End-hit.Start >= minRepeat {
			repeats = append(repeats, s[hit.Start:hit.End])
		}
	}
	return newMasker(repeats).Replace(masked)
}

func without(s string, hits []Hit) string {
	if len(hits) == 0 {
		return s
	}
	var masked strings.Builder
	end := 0
	for _, hit := range hits {
		masked.WriteString(s[end:hit.Start])
		masked.WriteString(Placeholder)
		end = hit.End
	}
	return masked.String() + s[end:]
}

// newMasker replaces each of the values, the longer of two first.
func newMasker(values []string) *strings.Replacer {
	slices.SortFunc(values, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	var pairs []string
	for _, value := range slices.Compact(values) {
		pairs = append(pairs, value, Placeholder)
	}
	return strings.NewReplacer(pairs...)
}
