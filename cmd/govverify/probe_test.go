package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/suite"
)

var everyGateway = flag.Bool("every-gateway", false, "probe every variant of examples/gateway.py with the default settings")

const exampleGateway = "../../examples/gateway.py"

// A probeLab probes the example gateway beside a stand-in checkout.
type probeLab struct {
	*testing.T
	checkout string
}

func newProbeLab(t *testing.T) probeLab {
	t.Helper()
	t.Parallel()
	checkout := t.TempDir()
	standIn(t, checkout)
	if exec.CommandContext(t.Context(), "python3", "-c", "import yaml").Run() != nil {
		t.Skip("python3 lacks PyYAML")
	}
	return probeLab{t, checkout}
}

func (l probeLab) command(gateway, out string, args ...string) *exec.Cmd {
	common := []string{"--checkout", l.checkout, "--runner", exampleGateway, "--out", out, "--settle", "20ms", "--format", "json"}
	command := exec.CommandContext(l.Context(), "govverify", slices.Concat([]string{"probe", "--seed", "1"}, common, args)...)
	command.Env = append(os.Environ(), "GATEWAY="+gateway)
	return command
}

// probe returns the report and the evidence's folder. It checks that a later audit of that folder agrees.
func (l probeLab) probe(gateway string, args ...string) (*finding.Report, string) {
	l.Helper()
	out := l.TempDir()
	var stderr bytes.Buffer
	command := l.command(gateway, out, args...)
	command.Stderr = &stderr
	text, _ := command.Output()
	report := new(finding.Report)
	if err := json.Unmarshal(text, report); err != nil {
		l.Fatalf("%v\n%s", err, &stderr)
	}
	later, code := reportOf(l.T, "", "bundle", out, "--checkout", l.checkout)
	if !bytes.Equal(text, later) || code != command.ProcessState.ExitCode() || !report.Provenance.Sealed {
		l.Errorf("probe exits %d, and bundle %d; their reports differ, or the evidence has no seal", command.ProcessState.ExitCode(), code)
	}
	return report, out
}

// saved reads the scenarios that a probe has saved, as run --suite does.
func (l probeLab) saved(out string) (scenarios []*suite.Scenario) {
	l.Helper()
	names, _ := filepath.Glob(filepath.Join(out, "found", "*", "*.yaml"))
	for _, name := range names {
		text, err := os.ReadFile(name)
		if err != nil {
			l.Fatal(err)
		}
		s, err := suite.ParseStrictly(text, nil)
		if err != nil {
			l.Fatalf("%s: %v", name, err)
		}
		scenarios = append(scenarios, s)
	}
	return scenarios
}

func TestProbeShrinksEachBugToOneDefect(t *testing.T) {
	for gateway, defect := range map[string]string{
		"cache-without-tenant":          "allowed-against-policy.after-other-tenant",
		"first-hop-only":                "allowed-against-policy.narrowing",
		"limit-one-short":               "denied-against-policy.limits",
		"forwards-strangers":            "denied-but-executed.sent-before-decision",
		"audit-skips-delegated-denials": "suite-failed.entry-missing",
		"audit-always-allows":           "suite-failed.entry-false",
	} {
		t.Run(gateway, func(t *testing.T) {
			l := newProbeLab(t)
			report, out := l.probe(gateway, "--scenarios", "24")
			if report.Verdict != finding.Fail || len(report.Defects) != 1 || report.Defects[0].ID != defect {
				t.Fatalf("%s, with the defects %+v", report.Verdict, report.Defects)
			}
			saved := l.saved(out)
			if len(saved) == 0 || slices.ContainsFunc(saved, func(s *suite.Scenario) bool { return len(s.Actions) > 4 }) {
				t.Errorf("%d scenarios are saved, or one of them is long", len(saved))
			}
			// The saved scenarios fail on the bug, and are proven on its fix.
			for variant, isFixed := range map[string]bool{gateway: false, "correct": true} {
				again, _ := l.probe(variant, "--scenarios", "1", "--suite", filepath.Join(out, "found"))
				if team := again.Suites[1]; (team.Proven == len(saved)) != isFixed || (team.Failed == 0) != isFixed {
					t.Errorf("%s proves %d of the %d saved scenarios", variant, team.Proven, len(saved))
				}
			}
		})
	}
}

func TestProbePassesACorrectGatewayAndTriesEveryStep(t *testing.T) {
	report, _ := newProbeLab(t).probe("cached", "--scenarios", "48")
	if report.Verdict != finding.Pass || report.Suites[0].Proven != 48 || !strings.Contains(report.Summary, "does not cover") {
		t.Fatal(report.Summary)
	}
	for _, step := range report.Suites[0].Steps {
		if step.MustDeny == 0 {
			t.Errorf("the step %s never demanded a denial", step.Step)
		}
	}
}

func TestProbeFindsEachCallsEntryInAStore(t *testing.T) {
	if report, _ := newProbeLab(t).probe("audit-store", "--scenarios", "24"); report.Verdict != finding.Pass {
		t.Error(report.Summary)
	}
}

func TestProbeAccusesNoGatewayOfItsRunnersLimits(t *testing.T) {
	for gateway, c := range map[string]struct{ says, need string }{
		"one-tenant":       {"this runner has one tenant", "tenants"},
		"hangs-in-outages": {"the runner hung", "outage"},
	} {
		t.Run(gateway, func(t *testing.T) {
			l := newProbeLab(t)
			report, _ := l.probe(gateway, "--scenarios", "8", "--action-timeout", "3s")
			if report.Verdict != finding.Incomplete || !strings.Contains(report.Summary, c.says) || !strings.Contains(report.Cards[0].Fix, c.need) {
				t.Errorf("%s: %s", report.Verdict, report.Summary)
			}
			report, _ = l.probe(gateway, "--scenarios", "8", "--without", c.need)
			if report.Verdict != finding.Pass || !strings.Contains(report.Summary, "without "+c.need) {
				t.Errorf("without %s, %s: %s", c.need, report.Verdict, report.Summary)
			}
		})
	}
}

func TestProbeKeepsAnUnsteadyFailureWhole(t *testing.T) {
	l := newProbeLab(t)
	report, out := l.probe("fails-once", "--scenarios", "2")
	saved := l.saved(out)
	if report.Verdict != finding.Fail || !strings.Contains(report.Cards[0].Observed, "unsteady") || len(saved) == 0 || len(saved[0].Actions) < 10 {
		t.Errorf("%s, with %d saved: %s", report.Verdict, len(saved), report.Summary)
	}
}

func TestProbeOnEveryGateway(t *testing.T) {
	if !*everyGateway {
		t.Skip("-every-gateway is not given")
	}
	source, err := os.ReadFile(exampleGateway)
	if err != nil {
		t.Fatal(err)
	}
	for list, want := range map[string]finding.Verdict{"HONEST": finding.Pass, "BUGS": finding.Fail} {
		names := regexp.MustCompile(list + ` = \(([^)]*)\)`).FindSubmatch(source)[1]
		for _, gateway := range regexp.MustCompile(`[\w-]+`).FindAllString(string(names), -1) {
			t.Run(gateway, func(t *testing.T) {
				l := newProbeLab(t)
				report, out := l.probe(gateway)
				var sizes, defects []string
				for _, s := range l.saved(out) {
					sizes = append(sizes, strconv.Itoa(len(s.Actions)))
				}
				for _, d := range report.Defects {
					defects = append(defects, d.ID)
				}
				t.Logf("%s: %d scenarios failed; actions %v; %v", gateway, report.Suites[0].Failed, sizes, defects)
				if report.Verdict != want {
					t.Error(report.Summary)
				}
			})
		}
	}
}
