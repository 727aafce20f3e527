package query

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc64"
	"iter"
	"math"
	"strings"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/prove/team/row"
	"github.com/govverify/govverify/verify/internal/prove/team/sorter"
)

// counts are those of one group, or of the part of it that one worker has seen.
type counts struct {
	requests, ran, denied, findings int64
	// first and last are 0 if no call has a time.
	first, last int64
	sum         sum
}

// countsSize is the size of packed counts.
const countsSize = 9 * 8

func (c *counts) add(other counts) {
	c.requests += other.requests
	c.ran += other.ran
	c.denied += other.denied
	c.findings += other.findings
	c.sum.add(other.sum)
	if other.first != 0 && (c.first == 0 || other.first < c.first) {
		c.first = other.first
	}
	if other.last != 0 && (c.last == 0 || other.last > c.last) {
		c.last = other.last
	}
}

func (c *counts) numbers() [countsSize / 8]*int64 {
	return [...]*int64{
		&c.requests, &c.ran, &c.denied, &c.findings, &c.first, &c.last, &c.sum.billions, &c.sum.units, &c.sum.billionths,
	}
}

// packGroup appends counts to a group's name, which is its values, each followed by a newline.
func packGroup(name []byte, c counts) []byte {
	for _, n := range c.numbers() {
		name = binary.LittleEndian.AppendUint64(name, uint64(*n))
	}
	return name
}

func unpackGroup(packed []byte) (name []byte, c counts) {
	name = packed[:len(packed)-countsSize]
	for i, n := range c.numbers() {
		*n = int64(binary.LittleEndian.Uint64(packed[len(name)+8*i:]))
	}
	return name, c
}

// groups counts one worker's calls. Whenever its share of the memory is full, it hands
// what it has to a sorter, which brings the parts of each group together.
type groups struct {
	by      []row.Column
	cleaner cleaner
	out     *sorter.Writer
	share   int
	counts  map[string]*counts
	size    int
	name    []byte
}

func newGroups(p *Pass, out *sorter.Writer) *groups {
	return &groups{by: p.query.By, cleaner: p.newCleaner(), out: out, share: p.groupShare, counts: map[string]*counts{}}
}

func (g *groups) add(r *row.Row, term sum, t *tally) {
	g.name = g.name[:0]
	for i, column := range g.by {
		var found bool
		g.name, found = column.Append(g.name, r)
		g.name = append(g.name, '\n')
		if !found {
			t.absences[i].add(r, func() string { return column.Absence(r) })
		}
	}
	group := g.counts[string(g.name)]
	if group == nil {
		const overhead = 120 // A group takes about so many bytes beyond its name.
		group = new(counts)
		g.counts[string(g.name)] = group
		g.size += len(g.name) + overhead
	}
	group.add(countsOf(r))
	group.sum.add(term)
	if g.size > g.share {
		g.flush()
	}
}

func countsOf(r *row.Row) counts {
	c := counts{requests: 1, findings: int64(len(r.Findings())), first: r.Time(), last: r.Time()}
	if r.Ran() {
		c.ran = 1
	}
	if r.Decision() == row.Deny {
		c.denied = 1
	}
	return c
}

// flush masks the names, so groups that differ only in a secret become one.
func (g *groups) flush() {
	table := crc64.MakeTable(crc64.ISO)
	var clean []byte
	for name, group := range g.counts {
		clean = clean[:0]
		for _, column := range g.by {
			var value string
			value, name, _ = strings.Cut(name, "\n")
			key := column.Name[strings.LastIndexByte(column.Name, '.')+1:]
			clean = append(clean, g.cleaner.member(key, []byte(value))...)
			clean = append(clean, '\n')
		}
		// The checksum only spares the sorter from comparing most names.
		key := sorter.Key{Major: crc64.Checksum(clean, table)}
		clean = packGroup(clean, *group)
		g.out.Add(key, clean)
	}
	clear(g.counts)
	g.size = 0
}

// rankGroups adds up the parts of each group, and puts the groups in the order of the answer.
func (p *Pass) rankGroups(ctx context.Context) error {
	for _, w := range p.workers {
		w.groups.flush()
	}
	out := p.ranked.NewWriter()
	var current []byte
	var total counts
	finish := func() {
		rank := uint64(math.MaxInt64 - total.requests)
		if len(p.query.By) > 0 && p.query.By[0].IsTime() {
			rank = sorter.Signed(total.first)
		}
		if total.requests > 0 {
			out.Add(sorter.Key{Major: rank}, packGroup(current, total))
		}
	}
	err := p.picked.Each(ctx, func(_ sorter.Key, packed []byte) error {
		name, part := unpackGroup(packed)
		if !bytes.Equal(name, current) {
			finish()
			current = append(current[:0], name...)
			total = counts{}
		}
		total.add(part)
		return nil
	})
	finish()
	return err
}

// errStopped ends a sorter's visit when the reader of an answer wants no more.
var errStopped = errors.New("stopped")

func (p *Pass) groups(ctx context.Context) iter.Seq2[*finding.Group, error] {
	return func(yield func(*finding.Group, error) bool) {
		err := p.ranked.Each(ctx, func(_ sorter.Key, packed []byte) error {
			if !yield(p.groupOf(packed), nil) {
				return errStopped
			}
			return nil
		})
		if err != nil && !errors.Is(err, errStopped) {
			yield(nil, err)
		}
	}
}

func (p *Pass) groupOf(packed []byte) *finding.Group {
	name, c := unpackGroup(packed)
	group := &finding.Group{
		Requests: int(c.requests),
		Ran:      int(c.ran),
		Denied:   int(c.denied),
		Findings: int(c.findings),
		First:    timeOf(c.first),
		Last:     timeOf(c.last),
	}
	if p.query.Sum != nil {
		group.Sum = c.sum.number()
	}
	for line := range bytes.Lines(name) {
		group.Values = append(group.Values, bytes.TrimSuffix(line, []byte("\n")))
	}
	return group
}
