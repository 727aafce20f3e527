package harness

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/govverify/govverify/cmd/govverify/internal/record/runlog"
	"github.com/govverify/govverify/verify/suite"
)

// A playlist is the scenarios of one suite, before they are played.
type playlist struct {
	record *suite.Suite
	// files has the text of each scenario.
	files []string
	// hasOwnArguments says that no two scenarios have calls with equal arguments. A late arrival then finds its call
	// whenever it comes, so the run waits for stragglers only once.
	hasOwnArguments bool
	// deadline, unless it is zero, is when no further scenario begins.
	deadline time.Time
}

// newPlaylist lists scenarios that probe made.
func newPlaylist(record *suite.Suite, scenarios ...*suite.Scenario) (*playlist, error) {
	list := &playlist{record: record, hasOwnArguments: true}
	calls := 0
	for _, s := range scenarios {
		text, err := s.Text()
		if err != nil {
			return nil, err
		}
		list.files = append(list.files, string(text))
		calls += s.Calls()
	}
	if calls > suite.MaxSuiteCalls {
		return nil, fmt.Errorf("%d scenarios make more than %d calls; ask for fewer, and try another --seed afterwards",
			len(scenarios), suite.MaxSuiteCalls)
	}
	return list, nil
}

// readSuite reads a team's scenario files. It names each one that is malformed.
func readSuite(dir, checkout string, without []string) (*playlist, error) {
	list := &playlist{record: &suite.Suite{Name: teamSuite, Folder: dir, Without: without, Fixtures: map[string]string{}}}
	fixtures := func(name string) (text []byte, err error) {
		if strings.ContainsAny(name, `/\`) {
			return nil, errors.New("a fixture's name has no folder in it")
		}
		for _, root := range []string{dir, filepath.Join(dir, ".."), checkout} {
			if text, err = suite.ReadFile(os.DirFS(root), "fixtures/"+name+".yaml"); !errors.Is(err, fs.ErrNotExist) {
				break
			}
		}
		list.record.Fixtures[name] = string(text)
		return text, err
	}
	names, err := scenarioNames(dir)
	if err != nil {
		return nil, err
	}
	fileOf, calls := map[string]string{}, 0
	for _, name := range names {
		file := filepath.Join(dir, name)
		text, fileErr := suite.ReadFile(os.DirFS(dir), name)
		var s *suite.Scenario
		if fileErr == nil {
			s, fileErr = suite.ParseStrictly(text, fixtures)
		}
		switch {
		case fileErr != nil:
			err = errors.Join(err, fmt.Errorf("%s: %s", file, strings.Join(strings.Fields(fileErr.Error()), " ")))
		case fileOf[s.ID] != "":
			err = errors.Join(err, fmt.Errorf("%s: it has the id of %s", file, fileOf[s.ID]))
		case slices.ContainsFunc(s.Needs(), func(need string) bool { return slices.Contains(without, need) }):
			list.record.Unplayed++
		default:
			fileOf[s.ID], calls = file, calls+s.Calls()
			list.files = append(list.files, string(text))
		}
	}
	if calls > suite.MaxSuiteCalls {
		err = errors.Join(err, fmt.Errorf("the scenarios in %s make more than %d calls", dir, suite.MaxSuiteCalls))
	}
	return list, err
}

// scenarioNames lists the YAML files at any depth of a folder, apart from fixtures and hidden files.
func scenarioNames(dir string) (names []string, err error) {
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil, name == ".":
			return err
		case entry.IsDir() && (entry.Name() == "fixtures" || entry.Name()[0] == '.'):
			return fs.SkipDir
		case !entry.IsDir() && entry.Name()[0] != '.' && slices.Contains([]string{".yaml", ".yml"}, path.Ext(name)):
			names = append(names, name)
		}
		return nil
	})
	if err == nil && len(names) == 0 {
		err = errors.New("it holds no scenario; a suite has files such as CATEGORY/NAME.yaml")
	}
	if err != nil {
		return nil, fmt.Errorf("--suite %s: %w", dir, err)
	}
	return names, nil
}

// play plays a suite, and fills in its record. If the session ends early, the record says why, and play returns that.
func (s *session) play(ctx context.Context, list *playlist) error {
	record := list.record
	record.Declined = s.declined
	s.skipsSettling = list.hasOwnArguments
	for i, file := range list.files {
		if !list.deadline.IsZero() && time.Now().After(list.deadline) {
			record.Unplayed += len(list.files) - i
			return nil
		}
		played := &suite.Played{Text: file}
		begun := s.begun
		err := s.playOne(ctx, record, played)
		if s.begun > begun {
			record.Played = append(record.Played, played)
		} else {
			record.Unplayed++
		}
		if err != nil {
			record.Stopped = err.Error()
			if ctx.Err() != nil {
				record.Stopped = "it was interrupted"
			}
			record.Unplayed += len(list.files) - i - 1
			played.Errors = append(played.Errors, record.Stopped)
			return err
		}
	}
	return nil
}

// playOne has the wrapper play a scenario's text.
func (s *session) playOne(ctx context.Context, record *suite.Suite, played *suite.Played) error {
	s.run, s.played = record.Name, played
	defer func() { s.played = nil }()
	// A request has only strings, so it has a JSON form.
	request, _ := json.Marshal(scenarioRequest{Text: played.Text, Fixtures: record.Fixtures})
	if err := s.until(ctx, request, eventNext); err != nil {
		return err
	}
	if s.hangs >= maxHangs {
		return fmt.Errorf("the runner hung in %d scenarios", s.hangs)
	}
	return nil
}

// addRequests notes in each suite's record which calls its scenarios made.
func addRequests(requests runlog.Requests, records ...*suite.Suite) {
	for _, record := range records {
		for i, played := range record.Played {
			played.Requests = requests[record.Name][i]
		}
	}
}
