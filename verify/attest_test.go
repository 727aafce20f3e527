package verify_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/govverify/govverify/verify"
)

// attest returns the statement that is signed of a path.
func (l *lab) attest(path string) (gjson.Result, error) {
	key, _ := l.newKey("")
	attestation, err := verify.Attest(l.Context(), path, verify.AttestOptions{Audit: l.options, Key: *key, Version: "1.2.3"})
	if err != nil {
		return gjson.Result{}, err
	}
	var signed struct {
		Envelope struct{ Payload []byte } `json:"dsseEnvelope"`
	}
	err = json.Unmarshal(attestation.Bundle, &signed)
	return gjson.ParseBytes(signed.Envelope.Payload), err
}

func (l *lab) digestOf(name string) string {
	text, err := os.ReadFile(name)
	l.must(err)
	return fmt.Sprintf("%x", sha256.Sum256(text))
}

func (l *lab) saveAfterSealing(name, text string) {
	l.must(os.WriteFile(filepath.Join(l.dir, name), []byte(text), 0o600))
}

const waiveAll = "waivers:\n  - {rule: %s, owner: ops, reason: known, expires: 2999-01-01}\n"

func TestOnlyAPassIsAttestedAsPassed(t *testing.T) {
	for name, c := range map[string]struct {
		before, after        func(*lab)
		result, list, member string
	}{
		"honest": {result: "PASSED", list: "passedTests", member: "denied-but-executed"},
		"incomplete": {
			before: func(l *lab) { delete(l.files, baseline) },
			result: "FAILED", list: "failedTests", member: "baseline-missing",
		},
		"waived": {
			before: func(l *lab) { delete(l.files, baseline); l.config(fmt.Sprintf(waiveAll, "baseline-missing")) },
			result: "PASSED", list: "warnedTests", member: "baseline-missing",
		},
		"edited since": {
			after:  func(l *lab) { l.saveAfterSealing(fixture, l.files[fixture]+"\n") },
			result: "FAILED", list: "failedTests", member: "checksum-mismatch",
		},
	} {
		l := newLab(t)
		if c.before != nil {
			c.before(l)
		}
		pack := filepath.Join(t.TempDir(), "evidence.zip")
		l.seal(verify.SealOptions{Pack: pack})
		paths := []string{l.write(), l.dir, pack}
		if c.after != nil {
			c.after(l)
			paths = paths[:2]
		}
		for _, path := range paths {
			statement, err := l.attest(path)
			l.must(err)
			isListed := strings.Contains(statement.Get("predicate."+c.list).Raw, `"`+c.member+`"`)
			isAboutSums := statement.Get("subject.0.digest.sha256").Str == l.digestOf(filepath.Join(l.dir, sums))
			if statement.Get("predicate.result").Str != c.result || !isListed || !isAboutSums {
				t.Errorf("%s, at %s: %s", name, path, statement.Raw)
			}
		}
	}
}

func TestAVerdictRestsOnlyOnWhatIsSealed(t *testing.T) {
	for want, alter := range map[string]func(*lab) string{
		"it is not sealed": func(l *lab) string {
			l.must(os.Remove(filepath.Join(l.write(), "govverify-manifest.json")))
			return l.write()
		},
		"has lost SHA256SUMS": func(l *lab) string {
			l.must(os.Remove(filepath.Join(l.dir, sums)))
			return l.write()
		},
		"more.jsonl lies outside the seal": func(l *lab) string {
			l.saveAfterSealing("more.jsonl", joinLines(honest("more")))
			return l.dir
		},
		"named.jsonl lies outside the seal": func(l *lab) string {
			l.saveAfterSealing("named.jsonl", string(deny(0)))
			l.options.Decisions = []string{filepath.Join(l.dir, "named.jsonl")}
			return l.write()
		},
		"other.json lies outside the seal": func(l *lab) string {
			l.saveAfterSealing("other.json", l.files[subject])
			l.options.Subject = filepath.Join(l.dir, "other.json")
			return l.write()
		},
		"a waiver cannot make that a signed PASS": func(l *lab) string {
			l.saveAfterSealing("results/environment.txt", l.files["results/environment.txt"]+"\n")
			l.config(fmt.Sprintf(waiveAll, "checksum-mismatch"))
			return l.write()
		},
		"SHA256SUMS.sig is unsound: it does not match": func(l *lab) string {
			key, _ := l.newKey("")
			l.seal(verify.SealOptions{Key: key})
			text, err := os.ReadFile(filepath.Join(l.dir, sums))
			l.must(err)
			l.saveAfterSealing(sums, string(text)+"\n")
			return l.write()
		},
		"is one file of a sealed folder": func(l *lab) string { return filepath.Join(l.dir, subject) },
	} {
		l := newLab(t)
		l.seal(verify.SealOptions{})
		_, err := l.attest(alter(l))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAStatementSaysHowToReachItsVerdictAgain(t *testing.T) {
	l := newLab(t)
	signed("")(l)
	l.config("min_pass: 40\n")
	l.options.AsOf = time.Date(2030, 1, 2, 0, 0, 0, 0, time.UTC)
	l.options.ClockSkew, l.options.RequireWitness = -1, true
	l.options.Fixture = []string{filepath.Join(l.dir, fixture)}
	statement, err := l.attest(l.write())
	l.must(err)
	for path, want := range map[string]string{
		`configuration.#(name=="config").digest.sha256`:  l.digestOf(l.options.Config),
		`configuration.#(name=="signers").digest.sha256`: l.digestOf(l.options.Signers),
		"configuration.0.uri":                            "pkg:golang/github.com/govverify/govverify@1.2.3",
		"govverify.scores.0.proven":                      "48",
		"govverify.arguments": `["--config","govverify.yaml","--signers","key.signers","--fixture","logs/fixture.jsonl",` +
			`"--as-of","2030-01-02T00:00:00Z","--clock-skew","0s","--require-witness"]`,
	} {
		if got := statement.Get("predicate." + path).String(); got != want {
			t.Errorf("%s is %s, want %s", path, got, want)
		}
	}
}

// An option that moved the verdict unrecorded would let a narrow audit pass for a whole one.
func TestEveryOptionIsRecordedOrCannotMoveTheVerdict(t *testing.T) {
	recorded := strings.Fields("Config Commit Checkout Signers Decisions Receipts Fixture ClockSkew AsOf Since Until " +
		"RequireWitness RequireIDs Subject Run")
	harmless := strings.Fields("MaxFindings Memory Quotes Stdin Progress")
	for field := range reflect.TypeFor[verify.Options]().Fields() {
		if !slices.Contains(recorded, field.Name) && !slices.Contains(harmless, field.Name) {
			t.Errorf("add %s to the arguments in statement.go and statement_options.go, and to this test", field.Name)
		}
	}
}
