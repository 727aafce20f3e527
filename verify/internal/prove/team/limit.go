package team

import (
	"context"
	"encoding/binary"
	"errors"
	"hash/maphash"

	"github.com/govverify/govverify/verify/internal/prove/team/sorter"
)

// seed keys the hashes, so that no log can be written to make two collide.
var seed = maphash.MakeSeed()

// count enters the current execution under a rule's limit. Once the calls over a limit are
// known, it returns the finding of one that is among them.
//
// The sorter's key is a hash of the rule and the call's values under per, and then the
// time. Its item is the execution's tag.
func (w *worker) count(index int, r *Rule) *Breach {
	group, lack := w.group(index, r.limit)
	if lack != "" {
		return r.gap(w.row.Call, "limit", lack)
	}
	if w.check.over == nil {
		w.out.Add(sorter.Key{Major: group, Minor: sorter.Signed(w.row.RunTime())}, w.tag(index))
		return nil
	}
	span, isOver, err := w.check.over.Find(maphash.Bytes(seed, w.tag(index)))
	if err != nil {
		w.err = err
	}
	if !isOver {
		return nil
	}
	return r.excess(w.row.Call, int64(span))
}

// group returns the hash of the calls that share a count with the current one, or says
// what the call lacks. Calls of unknown users are not taken for one user's.
func (w *worker) group(index int, l *limit) (hash uint64, lack string) {
	if w.row.RunTime() == 0 {
		return 0, "the time is not on record"
	}
	name := binary.BigEndian.AppendUint16(w.scratch[:0], uint16(index))
	namesNothing := len(l.per) > 0
	for _, column := range l.per {
		start := len(name)
		var found bool
		name, found = column.Append(name, &w.row)
		isEmpty := string(name[start:]) == `""`
		switch {
		case !found:
			return 0, column.Absence(&w.row)
		case isEmpty && column.Name == "actor":
			return 0, "no record names its actor"
		}
		namesNothing = namesNothing && isEmpty
		name = append(name, '\n')
	}
	w.scratch = name
	if namesNothing {
		return 0, "no record names its " + l.per[0].Name
	}
	return maphash.Bytes(seed, name), ""
}

// tag names the current execution under one rule, in every pass. Tags are ordered as the calls
// stand in the files, which settles the order of calls with the same time.
func (w *worker) tag(index int) []byte {
	place := w.row.Place()
	tag := binary.BigEndian.AppendUint16(w.scratch[:0], uint16(index))
	tag = binary.BigEndian.AppendUint32(tag, uint32(place.File))
	tag = binary.BigEndian.AppendUint64(tag, uint64(place.Line))
	tag = binary.BigEndian.AppendUint64(tag, place.Nth)
	w.scratch = binary.BigEndian.AppendUint32(tag, uint32(w.row.Turn))
	return w.scratch
}

// findExcess slides each window over the counted calls. It returns a table from the hash
// of each tag that is over its limit to the nanoseconds that the burst took.
func (k *Check) findExcess(ctx context.Context) (table *sorter.Table, err error) {
	over := sorter.New(k.memory/4, 1)
	defer func() { err = errors.Join(err, over.Close()) }()
	out := over.NewWriter()
	var group uint64
	var recent ring
	err = k.counted.Each(ctx, func(key sorter.Key, tag []byte) error {
		l := k.rules[binary.BigEndian.Uint16(tag)].limit
		if key.Major != group {
			group = key.Major
			recent = ring{times: recent.times[:0]}
		}
		span, isFull := recent.push(key.Minor, l.max)
		if isFull && span < uint64(l.window) {
			out.Add(sorter.Key{Major: maphash.Bytes(seed, tag), Minor: span}, nil)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return sorter.NewTable(ctx, over, k.memory/4)
}

// A ring holds the times of one group's latest calls.
type ring struct {
	times  []uint64
	oldest int
}

// push adds a time. If the ring had its full size, it returns how long ago the oldest was, which it drops.
func (r *ring) push(time uint64, size int) (span uint64, wasFull bool) {
	if len(r.times) < size {
		r.times = append(r.times, time)
		return 0, false
	}
	span = time - r.times[r.oldest]
	r.times[r.oldest] = time
	r.oldest = (r.oldest + 1) % size
	return span, true
}
