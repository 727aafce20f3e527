package runlog

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/govverify/govverify/cmd/govverify/internal/record/chain"
)

// A Journal notes a run as it happens. It is safe for concurrent use. The zero value is ready.
type Journal struct {
	// Name begins the request IDs of calls that bring none. It keeps two logs of one folder apart.
	Name string

	mutex     sync.Mutex
	scenarios []*scenario
	arrivals  []*arrival
	// running is the action that is under way, or nil.
	running *step
	// taken has the arrivals' request IDs, in lower case.
	taken map[string]bool
	// vainWaits counts the waits for allowed calls that ended without them.
	vainWaits int
}

// A scenario is one attempt at a scenario.
type scenario struct {
	run, id string
	// reported is when the runner gave its outcomes and entries.
	began, reported time.Time
	// tools are those that its setup declares.
	tools    []string
	steps    []*step
	outcomes []*Outcome
	entries  []*Entry
	errors   []string
	// hasCrashed says that an exception ended it, so that the runner may not have reported every call.
	hasCrashed bool
	// arrived has, by tool, what came between its beginning and that of the next.
	arrived map[string][]*arrival
}

// A step is an action that has begun.
type step struct {
	number int
	action Action
	// digest is that of the action's arguments.
	digest       string
	began, ended time.Time
	// allowed counts the calls that the runner had reported as allowed when it ended.
	allowed int
	// first is the number of the first arrival that can be its own, and overdue
	// that of the first that came after it was no longer waited for.
	first, overdue int
}

// never is the number of an arrival that does not come.
const never = 1 << 30

// BeginScenario notes that the harness is about to set a scenario up. The other methods are about the latest one.
func (j *Journal) BeginScenario(run, id string, tools []string, now time.Time) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.giveUp("")
	j.running = nil
	s := &scenario{run: run, id: id, began: now, tools: tools, arrived: map[string][]*arrival{}}
	j.scenarios = append(j.scenarios, s)
}

// BeginAction notes that the runner is about to get an action.
func (j *Journal) BeginAction(action Action, now time.Time) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	s := j.latest()
	j.running = &step{
		number:  len(s.steps) + 1,
		action:  action,
		digest:  digest(action.Input),
		began:   now,
		ended:   now,
		first:   len(j.arrivals),
		overdue: never,
	}
	s.steps = append(s.steps, j.running)
}

// EndAction notes that the runner has returned, and how many calls it has shown as allowed.
func (j *Journal) EndAction(allowed int, now time.Time) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if j.running != nil {
		j.running.ended = now
		j.running.allowed = allowed
	}
	j.running = nil
}

// Report notes what the runner gave the harness to score.
func (j *Journal) Report(outcomes []*Outcome, entries []*Entry, now time.Time) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.latest().outcomes = outcomes
	j.latest().entries = entries
	j.latest().reported = now
}

// Error notes an error of the runner, and whether it ended the scenario.
func (j *Journal) Error(message string, isCrash bool) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.latest().errors = append(j.latest().errors, message)
	j.latest().hasCrashed = j.latest().hasCrashed || isCrash
}

// latest needs a scenario to have begun.
func (j *Journal) latest() *scenario {
	return j.scenarios[len(j.scenarios)-1]
}

// declares reports whether a tool is one of the scenario's.
func (s *scenario) declares(tool string) bool {
	calls := func(st *step) bool { return st.action.Tool == tool }
	return slices.Contains(s.tools, tool) || slices.ContainsFunc(s.steps, calls)
}

// digest is equal for arguments that are the same JSON value. No arguments are the empty object.
func digest(arguments []byte) string {
	if len(arguments) == 0 || string(arguments) == "null" {
		arguments = []byte("{}")
	}
	// What is no JSON gets no digest.
	hash, _, _ := chain.HashArguments(arguments)
	return hash
}

// bareTool gives the NAME of mcp__SERVER__NAME.
func bareTool(tool string) string {
	parts := strings.SplitN(tool, "__", 3)
	if len(parts) == 3 && parts[0] == "mcp" {
		return parts[2]
	}
	return tool
}
