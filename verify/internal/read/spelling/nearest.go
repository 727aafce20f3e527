// Package spelling reads what a user has typed, and suggests what a slip may have meant.
package spelling

import (
	"strings"

	"github.com/xrash/smetrics"
)

// leastLikeness is the Jaro-Winkler likeness from which one word may be a slip for another.
const leastLikeness = 0.78

// Suggestion returns "; did you mean WORD?" with the known word that is nearest to a
// mistyped one, or "" if none is near.
func Suggestion(word string, known []string) string {
	nearest := ""
	best := 0.0
	for _, other := range known {
		likeness := smetrics.JaroWinkler(strings.ToLower(word), strings.ToLower(other), 0.7, 4)
		if likeness >= leastLikeness && likeness > best {
			nearest = other
			best = likeness
		}
	}
	if nearest == "" {
		return ""
	}
	return "; did you mean " + nearest + "?"
}

// Choices is a Suggestion or, if no word is near, a list of all that are known.
func Choices(word string, known []string) string {
	suggestion := Suggestion(word, known)
	if suggestion != "" {
		return suggestion
	}
	return "; choose from " + strings.Join(known, ", ")
}
