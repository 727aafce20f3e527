package source

import (
	"hash/maphash"
	"regexp"
	"sync/atomic"
)

// maxRemembered is the length of the longest text whose answer is kept. Longer ones seldom repeat.
const maxRemembered = 256

// seed keys the hashes, so that no log can be written to make two collide.
var seed = maphash.MakeSeed()

// A matcher is a regular expression that remembers its latest answers, since a log repeats the same few paths and
// event names on every line. It is safe for concurrent use.
type matcher struct {
	pattern *regexp.Regexp
	// answers holds hashes of texts. The lowest bit of each is set if the text matched.
	answers [128]atomic.Uint64
}

// newMatcher returns nil for a nil pattern.
func newMatcher(pattern *regexp.Regexp) *matcher {
	if pattern == nil {
		return nil
	}
	return &matcher{pattern: pattern}
}

func (m *matcher) matches(text []byte) bool {
	if len(text) > maxRemembered {
		return m.pattern.Match(text)
	}
	hash := maphash.Bytes(seed, text)
	slot := &m.answers[hash%uint64(len(m.answers))]
	answer := slot.Load()
	if answer>>1 == hash>>1 {
		return answer&1 == 1
	}
	isMatch := m.pattern.Match(text)
	answer = hash &^ 1
	if isMatch {
		answer |= 1
	}
	slot.Store(answer)
	return isMatch
}
