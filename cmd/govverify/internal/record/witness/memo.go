package witness

import (
	"slices"
	"sync"
)

// maxRemembered bounds the calls that wait for a response, and those that wait to be continued.
const maxRemembered = 4096

// A memo holds values until they are taken, and forgets the oldest past
// maxRemembered. Its zero value is ready, and it is safe for concurrent use.
type memo[K comparable, V any] struct {
	mutex   sync.Mutex
	entries []memoEntry[K, V]
}

type memoEntry[K comparable, V any] struct {
	key   K
	value V
}

func (m *memo[K, V]) put(key K, value V) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if len(m.entries) == maxRemembered {
		m.entries = m.entries[1:]
	}
	m.entries = append(m.entries, memoEntry[K, V]{key, value})
}

func (m *memo[K, V]) take(key K) (value V, found bool) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	i := slices.IndexFunc(m.entries, func(entry memoEntry[K, V]) bool { return entry.key == key })
	if i < 0 {
		return value, false
	}
	value = m.entries[i].value
	m.entries = slices.Delete(m.entries, i, i+1)
	return value, true
}

func (m *memo[K, V]) isEmpty() bool {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return len(m.entries) == 0
}
