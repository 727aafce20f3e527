package verify

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/explain/ledger"
	"github.com/govverify/govverify/verify/internal/explain/query"
	"github.com/govverify/govverify/verify/internal/phrase"
	"github.com/govverify/govverify/verify/internal/read/spelling"
)

// A Question picks the calls that fit all of its parts. The zero value picks every call.
type Question struct {
	// In each list any pattern may fit. In a pattern, * is any text and ? one character.
	Actors, Tenants, Agents, Tools []string
	// SinceEnd and UntilEnd stand for Options.Since and Options.Until, as so long before the last record.
	SinceEnd, UntilEnd time.Duration
	// Where is a condition on a row's fields, in the Common Expression Language.
	Where string
	// By names the fields by which the calls are counted in groups.
	By []string
	// Sum is a number in that language, which is added up for each group, or for all calls.
	Sum string
	// Brief leaves arguments, fields and context out of the rows, which is faster.
	Brief bool
}

// ParseSpan reads a span of time as --since and a rule's window take it: 30s, 1h30m or 7d.
func ParseSpan(text string) (time.Duration, error) { return spelling.ParseSpan(text) }

// Query judges the calls in some files, folders or archives, and hands those that a
// question picks to use. The answer can be read only until use returns.
func Query(
	ctx context.Context, question Question, paths []string, options Options, use func(*finding.Answer) error,
) error {
	setup, err := newSetup(options)
	if err != nil {
		return err
	}
	q, err := setup.newQuery(question)
	if err != nil {
		return err
	}
	setup.keepsDetail = setup.keepsDetail || q.NeedsDetail()
	return setup.withReading(ctx, paths, asFound, func(s *reading) error {
		notes, err := s.setWindow(q, question)
		if err != nil {
			return err
		}
		return s.answer(ctx, q, notes, use)
	})
}

func (s *setup) newQuery(question Question) (*query.Query, error) {
	q := &query.Query{
		Actors:  question.Actors,
		Tenants: question.Tenants,
		Agents:  question.Agents,
		Tools:   question.Tools,
		Brief:   question.Brief,
	}
	if err := q.SetExpressions(question.Where, question.Sum, s.config, s.catalogue); err != nil {
		return nil, err
	}
	return q, q.SetBy(question.By)
}

// setWindow gives a query its span of time. It returns a note for each bound that rests on the logs' end.
func (s *reading) setWindow(q *query.Query, question Question) (notes []string, err error) {
	bound := func(flag string, at time.Time, beforeEnd time.Duration) int64 {
		switch {
		case beforeEnd > 0 && s.end != 0:
			ns := s.end - int64(beforeEnd)
			const note = "The logs end at %s, so %s is %s."
			notes = append(notes, fmt.Sprintf(note, phrase.Time(s.end), flag, phrase.Time(ns)))
			return ns
		case beforeEnd > 0:
			err = fmt.Errorf("%s counts back from the last record, and no record has a time", flag)
		case !at.IsZero():
			return at.UnixNano()
		}
		return 0
	}
	q.Since = bound("--since", s.setup.options.Since, question.SinceEnd)
	q.Until = bound("--until", s.setup.options.Until, question.UntilEnd)
	if q.Until != 0 && q.Until < q.Since {
		err = errors.New("the time window ends before it begins")
	}
	return notes, err
}

// answer audits the calls with the query as a visitor. Its sorter has a quarter of the memory.
func (s *reading) answer(
	ctx context.Context, q *query.Query, notes []string, use func(*finding.Answer) error,
) (err error) {
	var pass *query.Pass
	var closing error
	defer func() { err = errors.Join(err, closing, pass.Close()) }()
	var replayed ledger.Replayed
	newAddition := func() addition {
		closing = errors.Join(closing, pass.Close())
		pass = query.NewPass(q, s.evidence, &s.labels.Secrets, s.setup.memory/4, s.setup.workers)
		pass.Replayed = replayed
		return addition{newVisitor: pass.NewVisitor}
	}
	audit, err := s.audit(ctx, newAddition)
	// What a scenario shows of a call is known only after all calls, so those findings take a second pass.
	if err == nil && len(audit.Ledger.Replayed) > 0 {
		replayed = audit.Ledger.Replayed
		audit, err = s.audit(ctx, newAddition)
	}
	if err != nil {
		return err
	}
	answer, err := pass.Answer(ctx, append(notes, missingRecordNotes(audit)...))
	if err != nil {
		return err
	}
	return use(answer)
}
