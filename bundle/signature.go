package bundle

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hiddeco/sshsig"
	"golang.org/x/crypto/ssh"
)

// namespace keeps a signature made for git or e-mail from passing as a seal.
const namespace = "govverify"

// checkSignature reports whether a trusted key vouches for a checksum file.
func (v verifier) checkSignature(sums, signature *File, signers *Signers) bool {
	if signature == nil {
		return false
	}
	if isPGPSignature(signature) {
		v.notePGP(signature)
		return false
	}
	v.found.Signed = true
	key, err := signedBy(sums, signature)
	if err != nil {
		v.found.Unsound = append(v.found.Unsound, Fault{Kind: SignatureInvalid, File: signature.Name, Detail: err.Error()})
	}
	if signers == nil {
		return false
	}
	var who string
	if err == nil {
		who, err = signers.accept(key)
	}
	if err != nil {
		v.fault(SignatureInvalid, signature.Name, 0, "%v", err)
		return false
	}
	v.found.Signer = who
	for _, option := range criticalOptions(key) {
		v.note("The signer's certificate has the critical option %s, which was not enforced.", option)
	}
	return true
}

// signedBy returns the key that made a sound signature, trusted or not.
func signedBy(message, signature *File) (ssh.PublicKey, error) {
	content, err := message.bytes()
	if err != nil {
		return nil, err
	}
	armoured, err := signature.lines()
	if err != nil {
		return nil, err
	}
	parsed, err := sshsig.Unarmor([]byte(strings.Join(armoured, "\n")))
	if err != nil {
		return nil, fmt.Errorf("it is not an SSH signature: %w", err)
	}
	key := plainKey(parsed.PublicKey)
	if strings.HasPrefix(key.Type(), "sk-") {
		key = securityKey{key}
	}
	signedAs := parsed.PublicKey
	parsed.PublicKey = key
	switch {
	case parsed.Namespace != namespace:
		return nil, fmt.Errorf("it was made for the namespace %q, and not %q", parsed.Namespace, namespace)
	case parsed.Signature.Format == ssh.KeyAlgoRSA:
		return nil, errors.New("it was made with SHA-1, which OpenSSH refuses too; seal the folder again")
	case sshsig.Verify(bytes.NewReader(content), parsed, key, parsed.HashAlgorithm, namespace) != nil:
		return nil, fmt.Errorf("it does not match %s, which changed after it was signed", message.Name)
	}
	return signedAs, nil
}

// plainKey returns the key inside a certificate, or else the key itself.
func plainKey(key ssh.PublicKey) ssh.PublicKey {
	certificate, ok := key.(*ssh.Certificate)
	if ok {
		return certificate.Key
	}
	return key
}

// A securityKey verifies what a FIDO key signed, touched or not. Package ssh
// demands a touch, as a login does; ssh-keygen -Y verify does not.
type securityKey struct{ ssh.PublicKey }

// Verify follows OpenSSH's PROTOCOL.u2f: the device signs the digest of the
// key's application, its flags and counter, and the digest of the data.
func (k securityKey) Verify(data []byte, signature *ssh.Signature) error {
	const flagsAndCounter = 5
	inner, ok := k.PublicKey.(ssh.CryptoPublicKey)
	if !ok || signature.Format != k.Type() || len(signature.Rest) != flagsAndCounter {
		return errors.New("it is not a security key's signature")
	}
	plain, err := ssh.NewPublicKey(inner.CryptoPublicKey())
	if err != nil {
		return err
	}
	// On the wire, the key has the fields of a plain one, and then its application.
	fieldsEnd := len(plain.Marshal()) - len(plain.Type()) + len(k.Type())
	var last struct{ Application []byte }
	if err := ssh.Unmarshal(k.Marshal()[fieldsEnd:], &last); err != nil {
		return err
	}
	application := sha256.Sum256(last.Application)
	digest := sha256.Sum256(data)
	signed := slices.Concat(application[:], signature.Rest, digest[:])
	return plain.Verify(signed, &ssh.Signature{Format: plain.Type(), Blob: signature.Blob})
}
