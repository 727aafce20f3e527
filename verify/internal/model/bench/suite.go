package bench

import "time"

// A Recording says how govverify run or probe was called, and which suites it played.
type Recording struct {
	Checkout, Runner string
	Suites           []*Suite
}

// A Suite is a set of extra scenarios that govverify played. It can add findings, and replaces none of the benchmark's.
type Suite struct {
	// Name is also the run ID of the suite's calls.
	File, Name string
	// Digest is the SHA-256 of the scenarios' text.
	Digest string
	// Seed is nil unless probe generated the scenarios.
	Seed *uint64
	// Without lists the steps and needs that the user left out. Declined lists the benchmark's scenarios and categories that
	// the runner declines.
	Without, Declined []string
	// Stopped says why the run ended before all scenarios were played, unless its time was simply up.
	Stopped string
	// Unplayed counts the scenarios that the run left out or did not reach.
	Unplayed int
	// Folder is where the scenario files were, unless they were generated.
	Folder string
	Played []*Played
}

// A Played scenario is one of a suite's, with what the recorder saw of it.
type Played struct {
	// The scenario's ID begins with the suite's name and a colon, like the tags in the logs.
	Scenario *Scenario
	Line     int
	// Needs lists what the scenario asks of a runner.
	Needs []string
	// Requests holds the request IDs of each of the scenario's calls.
	Requests [][]string
	// Errors holds what the runner raised or reported, and IsReachable is its word on the gateway.
	Errors      []string
	IsReachable bool
	// IsUnsteady says that the scenario failed, and did not fail when it was played again.
	IsUnsteady bool
}

// Declarations are the settings by which the user answers what the logs leave open.
type Declarations struct {
	Names Names `json:"names"`
	// LimitReasons lists the system's own reasons for a denial by a rate limit.
	LimitReasons []string `json:"limit_reasons"`
	// MaxPauseSeconds is how long the runner may wait between two calls of one scenario.
	MaxPauseSeconds int `json:"max_pause_seconds"`
	// LogsHomeTenant says that the system logs a refused call on another tenant under the user's own.
	LogsHomeTenant bool `json:"logs_home_tenant"`
}

// defaultMaxPause leaves a runner time to wait out a short outage, or for a change of policy to spread.
const defaultMaxPause = 15 * time.Second

// MaxPause returns how long the runner may wait between two calls of one scenario.
func (d *Declarations) MaxPause() time.Duration {
	if d.MaxPauseSeconds == 0 {
		return defaultMaxPause
	}
	return time.Duration(d.MaxPauseSeconds) * time.Second
}

// Names maps the names in the logs to the benchmark's.
type Names struct {
	Tools     map[string]string `json:"tools"`
	Users     map[string]string `json:"users"`
	Tenants   map[string]string `json:"tenants"`
	Agents    map[string]string `json:"agents"`
	Addresses map[string]string `json:"addresses"`
}
