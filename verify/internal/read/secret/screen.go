package secret

// A Screen tells quickly that masking would leave a short text as it is. One goroutine uses it.
type Screen struct {
	// Mask is the masker of what was known when the screen was made.
	Mask func(string) string

	hasKnown bool
	padded   []byte
}

// NewScreen returns a screen for what k knows. A nil Known knows nothing.
func (k *Known) NewScreen() *Screen {
	return &Screen{Mask: k.Masker(), hasKnown: !k.isEmpty()}
}

// IsClean reports whether Mask would change nothing in a text.
func (s *Screen) IsClean(text []byte) bool {
	if !s.hasKnown && hasUUIDShape(text) {
		return true
	}
	// The filter reads a little on either side of its range. The padding spares it the slow search of the edges.
	const padding = "\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n"
	s.padded = append(append(append(s.padded[:0], padding...), text...), padding...)
	mayHave := s.hasKnown || MayBegin(s.padded, len(padding), len(padding)+len(text)) || len(FindPrivate(text)) > 0
	return !mayHave || s.Mask(string(text)) == string(text)
}

// hasUUIDShape spares most request IDs the search, which is slow on a mix of digits and letters.
func hasUUIDShape(text []byte) bool {
	if len(text) != 36 || text[8] != '-' || text[13] != '-' || text[18] != '-' || text[23] != '-' {
		return false
	}
	digits := 0
	for _, c := range text {
		digits += isHexDigit[c]
	}
	return digits == 32
}

// isHexDigit has 1 for each hexadecimal digit.
var isHexDigit = func() (table [256]int) {
	for _, c := range "0123456789abcdefABCDEF" {
		table[c] = 1
	}
	return table
}()
