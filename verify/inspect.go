package verify

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/govverify/govverify/bundle"
	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/explain"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/phrase"
	"github.com/govverify/govverify/verify/internal/read"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
	"github.com/govverify/govverify/verify/internal/read/record"
)

// maxShown is how many records and problems an inspection holds.
const maxShown = 10

// Inspect says how one file is read. If each is not nil, it is given every record
// in order, and its first error ends the reading.
func Inspect(
	ctx context.Context, name string, options Options, each func(finding.Record) error,
) (_ *finding.Inspection, err error) {
	s, err := newSetup(options)
	if err != nil {
		return nil, err
	}
	tree, err := s.open(ctx, []string{name})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, tree.Close()) }()
	files := slices.DeleteFunc(slices.Clone(tree.Files), func(f *bundle.File) bool {
		return f.Kind != bundle.Evidence && !s.isNamed(f) && f.Name != filepath.Base(name)
	})
	if len(files) != 1 {
		return nil, fmt.Errorf("%s holds %s; inspect reads one", name, phrase.Plural(len(files), "file"))
	}
	in := &inspector{file: files[0].Name, each: each, clean: explain.NewSanitiser(Mask)}
	labels := s.newLabels()
	items, err := read.Read(ctx, files, read.Options{
		Workers: 1, Labels: labels, Mappings: s.mappingsOf, Declared: s.config.Declared, Named: s.isNamed,
		NewSink: func() read.Sink {
			return read.Sink{Emit: in.emit, Mapped: in.mapped, Err: func() error { return in.err }}
		},
	})
	if err != nil {
		return nil, err
	}
	in.finish(s, items[0])
	if items[0].Kind == read.Data && items[0].Ignored > items[0].Dismissed {
		suggestion, err := s.suggestFromOwn(ctx, items[0])
		if err != nil {
			return nil, err
		}
		in.result.Keys, in.result.Suggestion = suggestion.Keys, suggestion.Config
		in.result.SuggestionReason = suggestion.Reason
	}
	explain.NewSanitiser(labels.Secrets.Masker()).Clean(&in.result)
	return &in.result, nil
}

// An inspector gathers what one file gives.
type inspector struct {
	result finding.Inspection
	file   string
	each   func(finding.Record) error
	clean  explain.Sanitiser
	seen   [model.LogRoles]model.FieldSet
	err    error
}

func (in *inspector) finish(s *setup, item *read.Item) {
	in.result.Input = explain.Describe(item)
	if item.Kind == read.Data || item.Kind == read.Context {
		in.result.Log = explain.DescribeLog(item)
	}
	if item.Fault != nil {
		at := finding.Location{File: in.file, Line: item.Fault.Line}
		in.result.Problems = append(in.result.Problems, finding.Problem{Location: at, Cause: item.Fault.Detail})
	}
	if item.Result != nil {
		in.result.Result = new(explain.Scorecard(item.Result, s.settings.Profile, nil))
	}
	slices.SortStableFunc(in.result.Mapping, func(a, b finding.Mapping) int { return strings.Compare(a.Role, b.Role) })
}

func (in *inspector) mapped(role model.Role, field model.Field, from string) {
	if !in.seen[role].Has(field) {
		in.seen[role] |= 1 << field
		mapping := finding.Mapping{Role: role.String(), Field: field.String(), From: from}
		in.result.Mapping = append(in.result.Mapping, mapping)
	}
}

func (in *inspector) emit(r *model.Record, _ []byte) {
	at := finding.Location{File: in.file, Line: r.Place.Line}
	if r.Event.Role == model.Mention {
		return
	} else if r.Event.Role.IsRemark() {
		cause := r.Event.Reason
		if r.Event.Role == model.Secret || r.Event.Role == model.Private {
			cause = "it holds " + cause
		}
		if len(in.result.Problems) < maxShown {
			in.result.Problems = append(in.result.Problems, finding.Problem{Location: at, Cause: cause})
		}
		return
	}
	if len(in.result.Records) == maxShown && (in.each == nil || in.err != nil) {
		return
	}
	normal := normalise(r, at)
	if len(in.result.Records) < maxShown {
		in.result.Records = append(in.result.Records, normal)
	}
	if in.each != nil && in.err == nil {
		in.clean.Clean(&normal)
		in.err = in.each(normal)
	}
}

func normalise(r *model.Record, at finding.Location) finding.Record {
	n := finding.Record{
		Location:        at,
		Role:            r.Event.Role.String(),
		Producer:        r.Event.Producer.Name,
		Timestamp:       phrase.Time(r.Time),
		RunID:           r.Event.Run,
		RequestID:       string(r.ID),
		ScenarioID:      r.Event.Scenario,
		Tenant:          r.Party.Tenant,
		ActorUID:        r.Party.Actor,
		AgentName:       r.Event.Agent,
		AgentTier:       r.Event.Tier,
		DelegationChain: slices.Clone(r.Event.Chain),
		Tool:            r.Event.WrittenTool,
		ReasonCode:      r.Event.Reason,
		EffectiveScopes: slices.Clone(r.Event.Scopes),
		PolicyVersion:   r.Event.Policy,
		ArgumentsHash:   string(jsonscan.Text(r.ClaimedHash)),
		Status:          r.Event.Status,
	}
	switch {
	case r.Event.Role == model.Decision:
		n.Decision = record.DecisionWord(r.Event.Effect)
	case r.Event.Role == model.Arrival && r.Event.Effect == model.Yes:
		n.Timestamp, n.ReceivedAt = "", n.Timestamp
	case r.Event.Effect != model.Unknown:
		n.Invoked = new(r.Event.Effect == model.Yes)
	}
	return n
}
