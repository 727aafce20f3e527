package suite

// RecordKey is the first key of a record, and RecordFormat is its value.
const (
	RecordKey    = "govverify_suites"
	RecordFormat = "1"
)

// A Record is the file in which govverify run and govverify probe say how they were called, and which suites they
// played. The calls themselves are in the run's log.
type Record struct {
	Format string `json:"govverify_suites"`
	// Checkout and Runner are as the user gave them.
	Checkout string   `json:"checkout"`
	Runner   string   `json:"runner"`
	Suites   []*Suite `json:"suites"`
}

// A Suite is some scenarios that were played under one run ID, which is the suite's name.
type Suite struct {
	Name string `json:"name"`
	// Seed is that of the generator, and Folder is where the scenario files are. A suite has one of the two.
	Seed   *uint64 `json:"seed,omitempty"`
	Folder string  `json:"folder,omitempty"`
	// Without lists the steps and needs that the user left out.
	Without []string `json:"without,omitempty"`
	// Declined lists the scenarios and categories of the benchmark that the runner declines.
	Declined []string `json:"declined,omitempty"`
	// Unplayed counts the scenarios that were left out or not reached.
	Unplayed int `json:"unplayed,omitempty"`
	// Stopped says why the run ended early, unless its time was simply up.
	Stopped  string            `json:"stopped,omitempty"`
	Fixtures map[string]string `json:"fixtures,omitempty"`
	Played   []*Played         `json:"scenarios"`
}

// A Played scenario is a scenario file's text, with what the recorder saw of it.
type Played struct {
	Text string `json:"text"`
	// Requests holds the request IDs of each action that makes calls.
	Requests [][]string `json:"requests"`
	// Errors holds what the runner raised or reported.
	Errors        []string `json:"errors,omitempty"`
	IsUnreachable bool     `json:"unreachable,omitempty"`
	// IsUnsteady says that the scenario failed, and did not fail when it was played again.
	IsUnsteady bool `json:"unsteady,omitempty"`
}

// Tag returns the scenario ID under which the logs and the report know a suite's scenario. It keeps the scenario
// apart from one of the benchmark's that has the same ID.
func Tag(suite, id string) string { return suite + ":" + id }
