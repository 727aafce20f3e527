package query

import (
	"encoding/binary"

	"github.com/govverify/govverify/verify/internal/prove/team/row"
)

// maxRemembered is how many bytes of labels one packer keeps.
const maxRemembered = 2 << 20

// A packer packs rows for the sorter, with their secrets masked.
//
// A packed row is its values in a fixed order. A text or a piece of JSON follows its length,
// and the items of a list follow their number. Most of a row repeats earlier ones, so its
// labels are packed as two stretches, each of which is cleaned once and then has a number.
type packer struct {
	// index is the packer's place among those of the pass.
	index   int
	cleaner cleaner
	// numbers counts from 1 into stretches, which are clean. Its keys are the stretches as they were logged.
	numbers   map[string]int
	stretches []string
	size      int

	out, stretch []byte
}

func newPacker(index int, c cleaner) *packer {
	return &packer{index: index, cleaner: c, numbers: map[string]int{}}
}

// pack returns a row, which is valid until the next call. A brief one has no JSON.
func (p *packer) pack(r *row.Row, brief bool) []byte {
	// This comes first, since it settles the order of calls that have one time and one line.
	p.out = binary.BigEndian.AppendUint32(p.out[:0], uint32(r.Place().Nth))
	ran := 0
	if r.Ran() {
		ran = 1
	}
	p.out = appendNumber(appendNumber(p.out, p.index), ran)
	p.out = appendSized(p.out, p.cleaner.bytes(r.Call.ID))
	p.labels([]string{r.Session(), r.Tenant(), r.Actor()})
	p.labels([]string{
		r.Run(), r.Scenario(), r.Agent(), r.Tier(), r.Server(), r.Tool(), r.Decision(), r.Reason(), r.Policy(), r.Status(),
		r.Link(),
	}, r.Chain(), r.Scopes(), r.Findings(), r.Defects())
	if !brief {
		p.out = appendSized(p.out, p.cleaner.json(r.Arguments()))
		p.out = appendSized(p.out, p.cleaner.json(r.Fields()))
		p.out = appendSized(p.out, p.cleaner.json(r.Context()))
	}
	return p.out
}

// labels packs some texts and lists as the number of their stretch or, once the packer is
// full, as 0 and the stretch itself.
func (p *packer) labels(texts []string, lists ...[]string) {
	p.stretch = appendLabels(p.stretch[:0], texts, lists, nil)
	number := p.numbers[string(p.stretch)]
	if number > 0 {
		p.out = appendNumber(p.out, number)
		return
	}
	clean := appendLabels(nil, texts, lists, p.cleaner.text)
	if p.size >= maxRemembered {
		p.out = appendSized(appendNumber(p.out, 0), clean)
		return
	}
	const overhead = 64 // A stretch takes about so many bytes beyond its two texts.
	p.size += len(p.stretch) + len(clean) + overhead
	p.stretches = append(p.stretches, string(clean))
	p.numbers[string(p.stretch)] = len(p.stretches)
	p.out = appendNumber(p.out, len(p.stretches))
}

// appendLabels passes each text through clean, unless that is nil.
func appendLabels(out []byte, texts []string, lists [][]string, clean func(string) string) []byte {
	for _, text := range texts {
		if clean != nil {
			text = clean(text)
		}
		out = appendSized(out, text)
	}
	for _, list := range lists {
		out = appendLabels(appendNumber(out, len(list)), list, nil, clean)
	}
	return out
}

func appendNumber(out []byte, n int) []byte { return binary.AppendUvarint(out, uint64(n)) }

func appendSized[T string | []byte](out []byte, value T) []byte {
	return append(appendNumber(out, len(value)), value...)
}
