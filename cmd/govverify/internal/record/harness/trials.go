package harness

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"sync"

	"github.com/govverify/govverify/cmd/govverify/internal/record/runlog"
	"github.com/govverify/govverify/cmd/govverify/internal/record/witness"
	"github.com/govverify/govverify/internal/ownlog"
	"github.com/govverify/govverify/verify"
	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/suite"
)

// trials plays one scenario at a time, and audits each alone. So the shrinker has no judgement of its own.
type trials struct {
	*prober
	scratch *folder
	witness *witness.Server
	session *session

	mutex sync.Mutex
	// journal and arrivals are those of the current trial.
	journal  *runlog.Journal
	arrivals bytes.Buffer
}

// A trialArrival is one line of a plain fixture log.
type trialArrival struct {
	ReceivedAt string          `json:"received_at"`
	RequestID  string          `json:"request_id"`
	Tool       string          `json:"tool"`
	Arguments  json.RawMessage `json:"arguments,omitempty"`
}

func (p *prober) startTrials(ctx context.Context, dir string) (*trials, error) {
	t := &trials{prober: p, scratch: &folder{dir: dir}, journal: new(runlog.Journal)}
	err := errors.Join(
		os.MkdirAll(t.scratch.path(systemLogs), privateFolder),
		os.Mkdir(t.scratch.path("trial"), privateFolder),
	)
	if err != nil {
		return nil, err
	}
	if t.witness, err = p.listen(t.scratch, t.arrive); err != nil {
		return nil, err
	}
	if t.session, err = p.open(ctx, p.subject(nil), t.scratch.variables(t.witness), t.journal, nil); err != nil {
		return nil, errors.Join(err, t.witness.Close())
	}
	return t, nil
}

func (t *trials) close(ctx context.Context) error {
	return errors.Join(t.session.finish(ctx), t.witness.Close())
}

func (t *trials) arrive(record *ownlog.Record) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.journal.Arrive(record)
	arrival := trialArrival{record.ReceivedAt, record.RequestID, record.Tool, record.Arguments}
	// The witness has checked that the arguments are JSON, and a buffer takes every write.
	_ = json.NewEncoder(&t.arrivals).Encode(arrival)
}

// shows plays a scenario, and reports whether an audit of it finds a failure's defect.
func (t *trials) shows(ctx context.Context, s *suite.Scenario, f *failure) (bool, error) {
	list, err := newPlaylist(&suite.Suite{Name: generatedSuite, Seed: &t.Seed, Without: t.options.Without}, s)
	if err != nil {
		return false, err
	}
	// Only a failure of the step effect may lie in a late arrival.
	isOfEffect := assertionFor[f.rule] == "" && f.rule != "suite-failed"
	list.hasOwnArguments = !isOfEffect
	t.mutex.Lock()
	t.journal = new(runlog.Journal)
	t.arrivals.Reset()
	t.session.journal = t.journal
	t.mutex.Unlock()
	if err := t.session.play(ctx, list); err != nil {
		return false, err
	}
	if err := t.write(list.record); err != nil {
		return false, err
	}
	report, err := verify.Bundle(ctx, t.scratch.path("trial"), t.Audit)
	if err != nil {
		return false, err
	}
	return slices.ContainsFunc(report.Findings, func(found finding.Finding) bool {
		// The cause of a leak is told from its timing, which varies.
		return (found.Defect == f.defect || isOfEffect && found.Rule == f.rule) && found.ScenarioID != ""
	}), nil
}

func (t *trials) write(played *suite.Suite) error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	var log bytes.Buffer
	requests, err := t.journal.Write(&log, t.options.Settle)
	if err != nil {
		return err
	}
	addRequests(requests, played)
	record, err := json.Marshal(suite.Record{Format: suite.RecordFormat, Suites: []*suite.Suite{played}})
	return errors.Join(
		err,
		os.WriteFile(t.scratch.path("trial/run.jsonl"), log.Bytes(), privateFile),
		os.WriteFile(t.scratch.path("trial/fixture.jsonl"), t.arrivals.Bytes(), privateFile),
		os.WriteFile(t.scratch.path("trial/suites.json"), record, privateFile),
	)
}
