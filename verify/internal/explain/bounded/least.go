// Package bounded keeps the first few of any number of items, in fixed memory.
// What is kept depends on the items alone, and never on the order in which they
// come, which is why a report is the same on any number of cores.
package bounded

import (
	"slices"
	"strings"
)

// A Least keeps the n least of the items that it is offered, in whatever order
// they come. With n of 0 it keeps all.
type Least[T any] struct {
	n       int
	compare func(a, b T) int
	items   []T
	// pruned says that items have been dropped, so that none after items[n-1] can matter.
	pruned bool
}

// NewLeast returns an empty Least that keeps n items.
func NewLeast[T any](n int, compare func(a, b T) int) *Least[T] {
	return &Least[T]{n: n, compare: compare}
}

// Wants reports whether an item could be among the least.
func (l *Least[T]) Wants(item T) bool { return !l.pruned || l.compare(item, l.items[l.n-1]) < 0 }

// Add offers an item, and returns those that have dropped out for good.
func (l *Least[T]) Add(item T) (dropped []T) {
	if !l.Wants(item) {
		return nil
	}
	l.items = append(l.items, item)
	if l.n > 0 && len(l.items) >= 2*l.n {
		return l.prune()
	}
	return nil
}

func (l *Least[T]) prune() (dropped []T) {
	slices.SortFunc(l.items, l.compare)
	if l.n > 0 && len(l.items) > l.n {
		l.items, dropped = l.items[:l.n], l.items[l.n:]
		l.pruned = true
	}
	return dropped
}

// Sorted returns the least items.
func (l *Least[T]) Sorted() []T {
	l.prune()
	return l.items
}

// IsCut reports whether more items were offered than are kept.
func (l *Least[T]) IsCut() bool { return l.pruned || l.n > 0 && len(l.items) > l.n }

// Names keeps the first n of a set of strings, in order.
type Names struct {
	least *Least[string]
	held  map[string]bool
}

// NewNames returns an empty set.
func NewNames(n int) Names {
	return Names{NewLeast(n, strings.Compare), map[string]bool{}}
}

// Add offers a name, unless it is empty.
func (s Names) Add(name string) {
	if name != "" && !s.held[name] && s.least.Wants(name) {
		s.held[name] = true
		for _, dropped := range s.least.Add(name) {
			delete(s.held, dropped)
		}
	}
}

// Sorted returns the names.
func (s Names) Sorted() []string { return append([]string{}, s.least.Sorted()...) }

// IsCut reports whether more names were offered than are kept.
func (s Names) IsCut() bool { return s.least.IsCut() }

// Merge offers every name that another set has kept.
func (s Names) Merge(other Names) {
	for _, name := range other.Sorted() {
		s.Add(name)
	}
}
