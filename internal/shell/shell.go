// Package shell spells command lines.
package shell

import (
	"regexp"
	"strings"
	"sync"
)

// bareWord matches a word that no shell needs quoted.
var bareWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w/.:,+@-]+$`) })

// Quote spells a word so that sh, bash, zsh and fish all read it back as it is.
func Quote(word string) string {
	if bareWord().MatchString(word) {
		return word
	}
	// Fish takes a backslash between single quotes for an escape, so it stands outside them too.
	return "'" + strings.NewReplacer(`'`, `'\''`, `\`, `'\\'`).Replace(word) + "'"
}

// Join spells a command line.
func Join(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = Quote(word)
	}
	return strings.Join(quoted, " ")
}

// Split reads back what Join has spelt.
func Split(line string) []string {
	var words []string
	var word []byte
	isQuoted := false
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '\'':
			isQuoted = !isQuoted
		case c == '\\' && !isQuoted && i+1 < len(line):
			i++
			word = append(word, line[i])
		case c == ' ' && !isQuoted:
			words = append(words, string(word))
			word = nil
		default:
			word = append(word, c)
		}
	}
	return append(words, string(word))
}
