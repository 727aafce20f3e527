package sorter

import (
	"bytes"
	"container/heap"
	"context"
	"errors"
	"io"
)

// cancelInterval is how many items are merged between two looks at the context.
const cancelInterval = 1 << 12

// A front is a cursor with the item that it has come to.
type front struct {
	key  Key
	item []byte
	next cursor
}

// fronts is a heap, with the least item first.
type fronts []*front

func (f fronts) Len() int      { return len(f) }
func (f fronts) Swap(i, j int) { f[i], f[j] = f[j], f[i] }
func (f *fronts) Push(x any)   { *f = append(*f, x.(*front)) }

func (f *fronts) Pop() any {
	last := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return last
}

func (f fronts) Less(i, j int) bool {
	if f[i].key != f[j].key {
		return f[i].key.Compare(f[j].key) < 0
	}
	return bytes.Compare(f[i].item, f[j].item) < 0
}

// merge visits the items of all the cursors in order.
func merge(ctx context.Context, cursors []cursor, visit func(Key, []byte) error) error {
	var waiting fronts
	for _, next := range cursors {
		key, item, err := next()
		if errors.Is(err, io.EOF) {
			continue
		}
		if err != nil {
			return err
		}
		heap.Push(&waiting, &front{key: key, item: item, next: next})
	}
	for n := 0; len(waiting) > 0; n++ {
		if n%cancelInterval == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		least := waiting[0]
		err := visit(least.key, least.item)
		if err != nil {
			return err
		}
		least.key, least.item, err = least.next()
		switch {
		case err == nil:
			heap.Fix(&waiting, 0)
		case errors.Is(err, io.EOF):
			heap.Pop(&waiting)
		default:
			return err
		}
	}
	return nil
}
