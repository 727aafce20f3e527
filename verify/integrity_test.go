package verify_test

import (
	"crypto/ed25519"
	"encoding/pem"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/crypto/ssh"

	"github.com/govverify/govverify/bundle"
	"github.com/govverify/govverify/verify"
	"github.com/govverify/govverify/verify/internal/read/benchfile"
)

func stale(change func(*lab)) func(*lab) {
	return func(l *lab) {
		l.stale = true
		change(l)
	}
}

// newKey returns a private key, and an allowed_signers file for it.
func (l *lab) newKey(options string) (key *bundle.Key, signers string) {
	public, private, err := ed25519.GenerateKey(nil)
	l.must(err)
	block, err := ssh.MarshalPrivateKey(private, "")
	l.must(err)
	sshPublic, err := ssh.NewPublicKey(public)
	l.must(err)
	name := filepath.Join(l.TempDir(), "key")
	l.must(os.WriteFile(name, pem.EncodeToMemory(block), 0o600))
	l.must(os.WriteFile(name+".signers", fmt.Appendf(nil, "release@example.test %s %s", options, ssh.MarshalAuthorizedKey(sshPublic)), 0o600))
	return &bundle.Key{Name: name}, name + ".signers"
}

func (l *lab) seal(options verify.SealOptions) {
	l.Helper()
	_, err := verify.Seal(l.Context(), l.write(), options)
	l.must(err)
}

func signed(options string) func(*lab) {
	return func(l *lab) {
		key, signers := l.newKey(options)
		l.seal(verify.SealOptions{Key: key})
		l.options.Signers = signers
	}
}

func manifest(changed string) func(*lab) {
	return func(l *lab) {
		l.files["results/govverify-manifest.json"] = `{"manifest_version":1,"commit":"","scenarios":[],"checkout":{"commit":"","changed":[` + changed + `]}}`
	}
}

func export(total int) func(*lab) {
	return func(l *lab) {
		l.logs()
		l.files["results/export.json"] = fmt.Sprintf(`{"hits":{"total":{"value":%d},"hits":[{"_source":%s}]}}`, total, deny(60_000))
	}
}

var integrityCases = []ruleCase{
	{"checksum-mismatch", "edited", "checksum-mismatch", stale(func(l *lab) { l.files[fixture] += "\n" })},
	{"checksum-mismatch", "from the folder above", "", stale(func(l *lab) { l.replaceAll("  ", " *results/", sums) })},
	{"checksum-file-missing", "deleted", "checksum-file-missing", stale(func(l *lab) { delete(l.files, "results/environment.txt") })},
	{"checksum-file-missing", "the folder renamed", "", stale(func(l *lab) { l.replaceAll("  ", "  old-name/", sums) })},
	{"checksum-malformed", "no digest", "checksum-malformed", stale(func(l *lab) { l.files[sums] += "abc  gateway.json\n" })},
	{"checksum-malformed", "outside", "checksum-malformed", stale(func(l *lab) { l.files[sums] += hashOf("") + "  ../../outside\n" })},
	{"checksum-malformed", "a comment", "", stale(func(l *lab) { l.files[sums] += "\n# written by the pipeline\n" })},
	{"checksums-missing", "deleted", "checksums-missing", stale(func(l *lab) { delete(l.files, sums) })},
	{"checksums-missing", "empty", "checksums-missing", stale(func(l *lab) { l.files[sums] = "" })},
	{"checksums-missing", "logs", "", stale(logs())},
	{"checksum-unlisted", "a note", "~checksum-unlisted", stale(func(l *lab) { l.files["results/notes.txt"] = "hello" })},
	{"checksum-unlisted", "the subject", "checksum-unlisted", stale(func(l *lab) { l.replace(sums, "environment.txt", "\n", "\n#") })},
	{"checksum-unlisted", "clutter", "", stale(func(l *lab) { l.files["results/.DS_Store"], l.files["results/._gateway.json"] = "x", "x" })},

	{"signature-missing", "unsigned", "signature-missing", func(l *lab) { _, l.options.Signers = l.newKey("") }},
	{"signature-missing", "signed", "", signed("")},
	{"signature-invalid", "a stranger", "signature-invalid", func(l *lab) { signed("")(l); _, l.options.Signers = l.newKey("") }},
	{"signature-invalid", "another namespace", "signature-invalid", signed(`namespaces="git"`)},
	{"signature-invalid", "expired", "signature-invalid", signed(`valid-before="20200101"`)},
	{"signature-invalid", "not yet valid", "signature-invalid", signed(`valid-after="29990101"`)},
	{"signature-invalid", "within its limits", "", signed(`namespaces="git,gov*",valid-after="20200101Z"`)},

	{"file-unreadable", "cut off", "file-unreadable subject-missing", func(l *lab) { l.files[subject] = l.files[subject][:3000] }},
	{"file-unreadable", "a repeated key", "file-unreadable subject-missing", func(l *lab) { l.replace(subject, "scenario_id", `"passed"`, `"passed": false, "passed"`) }},
	{"file-unreadable", "a word for a flag", "file-unreadable subject-missing", func(l *lab) { l.replace(subject, "scenario_id", `true`, `"true"`) }},
	{"file-unreadable", "a banner above a result", "file-unreadable subject-missing", func(l *lab) { l.files[subject] = "48 scenarios\n" + l.files[subject] }},
	{"file-unreadable", "a result quoted in a document", "", func(l *lab) {
		l.files["results/README.txt"] = "Like this:\n" + `{"scenario_library_version": "2026.04", "runner": {}}` + "\n"
	}},
	{"file-unreadable", "home-made manifests", "", func(l *lab) {
		const totals = `"aggregate": {"total_passed": 48, "by_category": []}`
		const header = `"scenario_library_version": "2026.04", "runner": {"name": "gateway"}, `
		l.files["results/totals.json"] = "{" + totals + "}"
		l.files["results/manifest.json"] = "{" + header + totals + `, "files": {"gateway.json": "ab12"}}`
		l.files["results/index.json"] = "{" + totals + `, "results": ["gateway.json"], "made_by": "make"}`
	}},
	{"file-unreadable", "a result without its rows", "file-unreadable", func(l *lab) {
		l.files["results/other.json"] = `{"scenario_library_version": "2026.04", "runner": {"name": "other"}}`
	}},
	{"record-unreadable", "the script that writes the log", "", func(l *lab) { l.files["results/fixture.py"] = `log({"request_id": rid, "tool": tool})` }},
	{"executed-twice", "lines quoted in a write-up", "", func(l *lab) { l.files["results/incident.md"] = "# Seen\n" + l.files[fixture] }},
	{"denied-but-executed", "a log under a document's name", "denied-but-executed", func(l *lab) {
		l.logs(deny(0))
		l.files["results/more.md"] = string(arrive(5))
	}},
	{"secret-exposed", "in a script", "secret-exposed", func(l *lab) { l.files["results/run.sh"] = "export GH=" + token }},
	{"secret-exposed", "a program's strings", "", func(l *lab) { l.files["results/tool"] = "\x7fELF\x00 " + token }},
	{"file-unreadable", "gzip cut off", "file-unreadable", func(l *lab) { l.files["results/old.gz"] = "\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\x03\x4b" }},
	{"file-unreadable", "a partial export", "file-unreadable", export(2)},
	{"file-unreadable", "a whole export", "", export(1)},
	{"file-unreadable", "Notepad", "", func(l *lab) { l.files[subject] = "\ufeff" + strings.ReplaceAll(l.files[subject], "\n", "\r\n") }},

	{"pin-missing", "nowhere", "pin-missing", func(l *lab) { delete(l.files, pin); delete(l.files, "results/environment.txt") }},
	{"pin-missing", "from pip", "", func(l *lab) {
		delete(l.files, pin)
		l.files["results/environment.txt"] = "-e git+https://example.test/agentgovbench.git@" + benchfile.Embedded().Commit + "#egg=agentgovbench\n"
	}},
	{"pin-malformed", "short", "pin-malformed", func(l *lab) { l.files[pin] = l.files[pin][:7] }},
	{"pin-malformed", "upper case", "", func(l *lab) { l.files[pin] = strings.ToUpper(l.files[pin]) + "\r\n" }},
	{"pin-mismatch", "the flag", "pin-mismatch", func(l *lab) { l.options.Commit = otherCommit }},
	{"pin-mismatch", "a result", "pin-mismatch", func(l *lab) { l.replace(subject, "", "{", `{"upstream_commit":"`+otherCommit+`",`) }},
	{"pin-mismatch", "a result's short hash", "", func(l *lab) { l.replace(subject, "", "{", `{"upstream_commit":"`+l.files[pin][:8]+`",`) }},
	{"checkout-dirty", "in the manifest", "checkout-dirty", manifest(`"benchmark/scorer.py"`)},
	{"checkout-dirty", "clean", "", manifest("")},
}
