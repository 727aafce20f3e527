package spill

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
)

// EachPartition gives every partition to one worker. Each worker gets its function from newWorker.
func (t *Table) EachPartition(ctx context.Context, newWorker func() func(partition int) error) error {
	var next atomic.Int32
	var group sync.WaitGroup
	errs := make([]error, t.budget.workers)
	for w := range errs {
		work := newWorker()
		group.Go(func() {
			for i := next.Add(1) - 1; i < Partitions && errs[w] == nil && ctx.Err() == nil; i = next.Add(1) - 1 {
				errs[w] = work(int(i))
			}
		})
	}
	group.Wait()
	return errors.Join(append(errs, ctx.Err())...)
}

// A Move writes an item again, under any key.
type Move func(key uint64, item []byte, out *Writer)

// Rewrite replaces the table's items with what each partition's move makes of them.
func (t *Table) Rewrite(ctx context.Context, moveOf func(partition int) (Move, error)) error {
	next := t.Sibling()
	err := t.EachPartition(ctx, func() func(int) error {
		var buffer []byte
		out := next.NewWriter()
		return func(partition int) error {
			move, err := moveOf(partition)
			if err != nil {
				return err
			}
			defer t.release(partition)
			return t.Scan(partition, &buffer, func(key uint64, item []byte) bool {
				move(key, item, out)
				return true
			})
		}
	})
	err = errors.Join(err, t.Close(), next.flush())
	t.writers = next.writers
	return err
}
