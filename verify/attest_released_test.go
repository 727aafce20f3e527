package verify_test

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"golang.org/x/crypto/ssh"

	"github.com/govverify/govverify/verify"
)

// The gates that users wrote for a stored verdict must also read the verdicts of today.
func TestAReleasedVerdictVerifiesAndKeepsItsFields(t *testing.T) {
	l := newLab(t)
	read := func(name string) []byte {
		text, err := os.ReadFile(filepath.Join("..", "testdata", "released", "attestation-v1", name))
		l.must(err)
		return text
	}
	decode := func(path string) []byte {
		raw, err := base64.StdEncoding.DecodeString(gjson.GetBytes(read("verdict.sigstore.json"), path).Str)
		l.must(err)
		return raw
	}
	block, _ := pem.Decode(read("release.pem"))
	public, err := x509.ParsePKIXPublicKey(block.Bytes)
	l.must(err)
	payload := decode("dsseEnvelope.payload")
	message := fmt.Appendf(nil, "DSSEv1 28 application/vnd.in-toto+json %d %s", len(payload), payload)
	if !ed25519.Verify(public.(ed25519.PublicKey), message, decode("dsseEnvelope.signatures.0.sig")) {
		t.Error("its signature does not verify")
	}

	release := filepath.Join("..", "testdata", "released", "v1")
	l.options = verify.Options{Config: filepath.Join(release, "govverify.yaml")}
	today, err := l.attest(filepath.Join(release, "evidence.tar.zst"))
	l.must(err)
	stored := gjson.ParseBytes(payload)
	for _, path := range []string{"_type", "predicateType", "subject", `predicate.configuration.#(name=="config")`} {
		if today.Get(path).Raw != stored.Get(path).Raw {
			t.Errorf("%s was %s, and is %s", path, stored.Get(path).Raw, today.Get(path).Raw)
		}
	}
	for _, object := range []string{"predicate", "predicate.govverify", "predicate.govverify.scores.0"} {
		for key, value := range stored.Get(object).ForEach {
			if today.Get(object).Get(key.Str).Type != value.Type {
				t.Errorf("%s.%s is gone, or has another type", object, key.Str)
			}
		}
	}
}

func TestAReleasedVerdictIsHeldAgainstItsEvidence(t *testing.T) {
	l := newLab(t)
	released := filepath.Join("..", "testdata", "released")
	text, err := os.ReadFile(filepath.Join(released, "attestation-v1", "release.pem"))
	l.must(err)
	block, _ := pem.Decode(text)
	public, err := x509.ParsePKIXPublicKey(block.Bytes)
	l.must(err)
	key, err := ssh.NewPublicKey(public)
	l.must(err)
	options := verify.ConfirmOptions{
		Signers: filepath.Join(t.TempDir(), "signers"), Config: filepath.Join(released, "v1", "govverify.yaml"),
	}
	l.must(os.WriteFile(options.Signers, append([]byte("release "), ssh.MarshalAuthorizedKey(key)...), 0o600))
	verdict := filepath.Join(released, "attestation-v1", "verdict.sigstore.json")
	claim, err := verify.Confirm(l.Context(), verdict, filepath.Join(released, "v1", "evidence.tar.zst"), options)
	// It is refused only for its verdict.
	if claim == nil || claim.Kind != verify.OfRelease || claim.Verdict != "INCOMPLETE" ||
		!errors.Is(err, verify.ErrUnconfirmed) || !strings.Contains(err.Error(), "a fresh audit gives") {
		t.Errorf("got %+v and %v", claim, err)
	}
}
