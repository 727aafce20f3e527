package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strconv"
	"time"

	"github.com/govverify/govverify/bundle"
	"github.com/govverify/govverify/verify/internal/explain/catalogue"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/prove/team"
	"github.com/govverify/govverify/verify/internal/read/benchfile"
	"github.com/govverify/govverify/verify/internal/read/config"
	"github.com/govverify/govverify/verify/internal/read/record"
	"github.com/govverify/govverify/verify/internal/read/source"
	"github.com/govverify/govverify/verify/internal/read/spelling"
)

// workerMemory is the share of the limit that pays for one worker's buffers.
const workerMemory = 16 << 20

// defaultLinkWindow is how long after its decision a call may arrive, where they share no ID.
const defaultLinkWindow = 5 * time.Second

// A setup is the options, checked, with the files that they name read.
type setup struct {
	options  Options
	settings evidence.Settings
	config   *config.Config
	// checkout is the state of the benchmark's checkout, if that is a git repository.
	checkout  *bundle.Checkout
	catalogue catalogue.Catalogue
	// team has the configuration's rules, which are in the catalogue too.
	team    team.Rules
	signers *bundle.Signers
	memory  int
	workers int
	// keepsDetail makes the records keep their arguments in clear, and all their other keys.
	keepsDetail bool

	byRole [model.LogRoles]*source.Description // for files whose role the user gives
	forced map[*bundle.File][]*source.Description
}

func newSetup(options Options) (s *setup, err error) {
	s = &setup{options: options, catalogue: catalogue.BuiltIn(), memory: int(max(cmp.Or(options.Memory, DefaultMemory), 0))}
	s.config = new(config.Config)
	s.settings = evidence.Settings{
		LinkWindow: defaultLinkWindow, Skew: max(cmp.Or(options.ClockSkew, DefaultClockSkew), 0),
		AsOf: options.AsOf, Since: options.Since, Until: options.Until, Run: options.Run,
		HasSigners: options.Signers != "", Commit: options.Commit, ProfileFromCheckout: options.Checkout != "",
	}
	s.workers = min(runtime.GOMAXPROCS(0), max(s.memory/workerMemory, 2))
	if s.settings.AsOf.IsZero() {
		s.settings.AsOf = time.Now()
	}
	if options.Commit != "" && !bundle.IsCommit(options.Commit) {
		return nil, fmt.Errorf("the commit %q is not a full hash; give all of git rev-parse HEAD", options.Commit)
	}
	if !options.Until.IsZero() && options.Until.Before(options.Since) {
		return nil, errors.New("the time window ends before it begins")
	}
	if options.Config != "" {
		if err := s.loadConfig(options.Config); err != nil {
			return nil, err
		}
	}
	s.settings.Config = &s.config.Config
	s.settings.RequireWitness = options.RequireWitness || s.config.RequireWitness
	s.settings.RequireIDs = options.RequireIDs || s.config.RequireIDs
	if options.Signers != "" {
		s.signers, err = bundle.ReadSigners(options.Signers, s.settings.AsOf)
		if err != nil {
			return nil, err
		}
	}
	return s, s.readCheckout()
}

// loadConfig reads the configuration, and adds its rules to the catalogue.
func (s *setup) loadConfig(path string) error {
	c, err := config.Load(path)
	if err != nil {
		return err
	}
	s.config = c
	if c.LinkWindow != "" {
		s.settings.LinkWindow, err = spelling.ParseSpan(c.LinkWindow)
		if err != nil {
			return c.Errorf([]string{"link_window"}, "link_window: %v", err)
		}
	}
	s.team, err = team.Compile(c, s.catalogue.IDs())
	s.catalogue = append(s.catalogue, teamEntries(s.team)...)
	s.keepsDetail = s.team.NeedsDetail()
	for i, w := range c.Waivers {
		if w.Rule != "" && s.catalogue.Find(w.Rule) == nil {
			at := []string{"waivers", strconv.Itoa(i), "rule"}
			err = errors.Join(err, c.Errorf(at, "there is no rule %q; govverify rules lists them", w.Rule))
		}
	}
	return err
}

func (s *setup) readCheckout() (err error) {
	dir := s.options.Checkout
	if dir == "" {
		s.settings.Profile = benchfile.Embedded()
		return nil
	}
	root, err := os.OpenRoot(dir) // which follows no link out of it
	if err != nil {
		return err
	}
	defer root.Close()
	s.checkout, err = bundle.ReadCheckout(dir)
	if err != nil {
		return err
	}
	s.settings.Profile, err = benchfile.ReadProfile(root.FS(), "")
	if err != nil {
		return fmt.Errorf("%s: %w", dir, err)
	}
	return nil
}

// open lists the paths, and the logs whose role the user gives.
func (s *setup) open(ctx context.Context, paths []string) (*bundle.Tree, error) {
	tree, err := bundle.Open(ctx, paths, s.options.Stdin)
	if err != nil {
		return nil, err
	}
	if s.options.Subject != "" {
		f, err := tree.Include(ctx, s.options.Subject, s.options.Stdin)
		if err != nil {
			return nil, errors.Join(fmt.Errorf("--subject: %w", err), tree.Close())
		}
		s.settings.Subject = f.Name
	}
	s.forced = map[*bundle.File][]*source.Description{}
	named := [model.LogRoles][]string{
		model.Decision: s.options.Decisions, model.Receipt: s.options.Receipts, model.Arrival: s.options.Fixture,
	}
	for role, names := range named {
		s.byRole[role] = source.ForRole(model.Role(role))
		for _, name := range names {
			f, err := tree.Include(ctx, name, s.options.Stdin)
			if err != nil {
				return nil, errors.Join(err, tree.Close())
			}
			if !slices.Contains(s.forced[f], s.byRole[role]) {
				s.forced[f] = append(s.forced[f], s.byRole[role])
			}
		}
	}
	return tree, nil
}

func (s *setup) newLabels() *record.Labels {
	mappings := slices.Concat(s.byRole[:], s.config.Mappings(""))
	return record.NewLabels(s.memory/16, source.Producers(mappings...), s.config.IsServiceAccount)
}

func (s *setup) mappingsOf(f *bundle.File) []*source.Description {
	mappings := s.config.Mappings(f.Name)
	if !slices.ContainsFunc(mappings, func(d *source.Description) bool { return !d.IsForLeftovers }) {
		return append(mappings, s.forced[f]...)
	}
	return mappings
}

// isNamed reports whether the user has given a file its role with a flag.
func (s *setup) isNamed(f *bundle.File) bool { return s.forced[f] != nil }

func (s *setup) progress(stage string, done, total int64) {
	if s.options.Progress != nil {
		s.options.Progress(Progress{stage, done, total})
	}
}
