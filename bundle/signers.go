package bundle

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"
)

// Signers is an allowed_signers file, as ssh-keygen(1) describes it. A key is
// accepted if ssh-keygen -Y verify would accept it under some identity.
type Signers struct {
	entries  []signer
	badLines []error // OpenSSH passes over a bad line, and so do we, with a note.
	at       time.Time
}

// ReadSigners reads an allowed_signers file. Validity dates are held against at.
// A bad line is an error only if there is no good one.
func ReadSigners(name string, at time.Time) (*Signers, error) {
	lines, err := readLines(name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, withoutPath(err))
	}
	signers := &Signers{at: at.Truncate(time.Second)}
	for i, line := range lines {
		line = strings.Trim(line, " \t\r")
		if line == "" || line[0] == '#' {
			continue
		}
		entry, err := parseSigner(line)
		if err != nil {
			signers.badLines = append(signers.badLines, fmt.Errorf("%d: %w", i+1, err))
			continue
		}
		signers.entries = append(signers.entries, entry)
	}
	switch {
	case len(signers.entries) > 0:
		return signers, nil
	case len(signers.badLines) > 0:
		return nil, fmt.Errorf("%s:%w", name, signers.badLines[0])
	}
	return nil, fmt.Errorf("%s: it lists no signer", name)
}

// accept names the signer of a key, or says why it has none.
func (s *Signers) accept(key ssh.PublicKey) (string, error) {
	refusal := errors.New("is not among the allowed signers")
	for _, entry := range s.entries {
		if !entry.isAbout(key) {
			continue
		}
		var who string
		who, refusal = entry.accept(key, s.at)
		if refusal == nil {
			return fmt.Sprintf("%s (%s)", who, ssh.FingerprintSHA256(key)), nil
		}
	}
	return "", fmt.Errorf("it is sound, but its key %s %w", ssh.FingerprintSHA256(key), refusal)
}

// isAbout reports whether the line names this key, or the authority that certified it.
func (s signer) isAbout(key ssh.PublicKey) bool {
	if !s.isAuthority {
		return sameKey(s.key, key)
	}
	certificate, ok := key.(*ssh.Certificate)
	return ok && sameKey(s.key, certificate.SignatureKey)
}

// accept returns the principal that the line allows a key to sign as. Its error
// goes on from the words "its key".
func (s signer) accept(key ssh.PublicKey, at time.Time) (string, error) {
	certificate, isCertificate := key.(*ssh.Certificate)
	switch {
	case !s.namespaces.matches(namespace):
		return "", fmt.Errorf("is not allowed to sign in the namespace %q", namespace)
	case at.Before(s.after):
		return "", errors.New("is not valid before " + s.after.Format(time.DateOnly))
	case !s.before.IsZero() && at.After(s.before):
		return "", errors.New("expired on " + s.before.Format(time.DateOnly))
	case s.isAuthority && isCertificate:
		return s.certifiedPrincipal(certificate, at)
	case !s.principals.matchesSomeName():
		return "", fmt.Errorf("is listed for %q, which allows nobody", s.principals)
	}
	return string(s.principals), nil
}

// certifiedPrincipal returns the first principal of a certificate that the line allows.
func (s signer) certifiedPrincipal(certificate *ssh.Certificate, at time.Time) (string, error) {
	if certificate.CertType != ssh.UserCert {
		return "", errors.New("has a host's certificate, and not a user's")
	}
	i := slices.IndexFunc(certificate.ValidPrincipals, s.principals.matches)
	if i < 0 {
		return "", fmt.Errorf("is certified for no principal that %q allows", s.principals)
	}
	checker := ssh.CertChecker{
		Clock:                    func() time.Time { return at },
		SupportedCriticalOptions: criticalOptions(certificate),
	}
	if err := checker.CheckCert(certificate.ValidPrincipals[i], certificate); err != nil {
		return "", fmt.Errorf("has a certificate that is not valid: %w", err)
	}
	return certificate.ValidPrincipals[i], nil
}

// criticalOptions lists those of a key's certificate, if it has one. They
// restrict a login, as force-command does, and are not held against a signature.
func criticalOptions(key ssh.PublicKey) []string {
	certificate, ok := key.(*ssh.Certificate)
	if !ok {
		return nil
	}
	return slices.Sorted(maps.Keys(certificate.CriticalOptions))
}

func sameKey(a, b ssh.PublicKey) bool { return bytes.Equal(a.Marshal(), b.Marshal()) }
