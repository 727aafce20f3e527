package bundle

import (
	"crypto/rand"
	"crypto/x509"
	"encoding/asn1"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"math/big"
	"os"

	"golang.org/x/crypto/ssh"
)

const (
	sigstoreType = "application/vnd.dev.sigstore.bundle.v0.3+json"
	inTotoType   = "application/vnd.in-toto+json"
)

// A sigstoreBundle holds a DSSE envelope, and says that a bare public key verifies it.
type sigstoreBundle struct {
	MediaType string `json:"mediaType"`
	Material  struct {
		PublicKey struct {
			// Hint is not signed. It marks the file as ours, and helps a reader to pick the key.
			Hint string `json:"hint"`
		} `json:"publicKey"`
	} `json:"verificationMaterial"`
	Envelope envelope `json:"dsseEnvelope"`
}

type envelope struct {
	Payload     []byte              `json:"payload"`
	PayloadType string              `json:"payloadType"`
	Signatures  []envelopeSignature `json:"signatures"`
}

type envelopeSignature struct {
	Signature []byte `json:"sig"`
}

// SignStatement returns a Sigstore bundle that holds an in-toto statement in a
// signed DSSE envelope. The signature is the algorithm's own, and not SSH's
// wrapping of it, so that the key that PublicPEM gives verifies it.
func (k Key) SignStatement(statement []byte) ([]byte, error) {
	signed := sigstoreBundle{MediaType: sigstoreType, Envelope: envelope{Payload: statement, PayloadType: inTotoType}}
	message := signedMessage(statement)
	err := k.use(func(signer ssh.Signer) error {
		public, err := dsseKey(signer.PublicKey())
		if err != nil {
			return err
		}
		signature, err := signBare(signer, public, message)
		signed.Material.PublicKey.Hint = "govverify " + ssh.FingerprintSHA256(public)
		signed.Envelope.Signatures = []envelopeSignature{{Signature: signature}}
		return err
	})
	if err != nil {
		return nil, err
	}
	text, err := json.MarshalIndent(signed, "", "  ")
	return append(text, '\n'), err
}

// signBare returns a signature as OpenSSL would write it.
func signBare(signer ssh.Signer, public ssh.PublicKey, message []byte) ([]byte, error) {
	signer, err := withRSAHash(signer, ssh.KeyAlgoRSASHA256)
	if err != nil {
		return nil, err
	}
	signature, err := signer.Sign(rand.Reader, message)
	if err != nil {
		return nil, err
	}
	if public.Verify(message, signature) != nil {
		return nil, errors.New("it gave a signature that does not verify")
	}
	switch signature.Format {
	case ssh.KeyAlgoED25519, ssh.KeyAlgoRSASHA256:
		return signature.Blob, nil
	case ssh.KeyAlgoECDSA256, ssh.KeyAlgoECDSA384, ssh.KeyAlgoECDSA521:
		var point struct{ R, S *big.Int }
		if err := ssh.Unmarshal(signature.Blob, &point); err != nil {
			return nil, err
		}
		return asn1.Marshal(point)
	}
	return nil, fmt.Errorf("the agent signed with %s, which cosign does not take", signature.Format)
}

// dsseKey returns a key without its certificate, if its signatures can be verified as DSSE.
// A security key's cannot, since the device signs a counter along with the message.
func dsseKey(key ssh.PublicKey) (ssh.PublicKey, error) {
	key, err := ssh.ParsePublicKey(key.Marshal()) // An agent's key is only bytes.
	if err != nil {
		return nil, err
	}
	key = plainKey(key)
	switch key.Type() {
	case ssh.KeyAlgoED25519, ssh.KeyAlgoRSA, ssh.KeyAlgoECDSA256, ssh.KeyAlgoECDSA384, ssh.KeyAlgoECDSA521:
		return key, nil
	}
	return nil, fmt.Errorf("a signature by %s cannot be verified as DSSE; use an Ed25519, ECDSA or RSA key", key.Type())
}

// PublicPEM returns the public key that verifies what SignStatement signs. A
// public key file needs no agent for this, and an OpenSSH key no passphrase.
func (k Key) PublicPEM() ([]byte, error) {
	public, err := k.public()
	if err != nil {
		return nil, err
	}
	public, err = dsseKey(public)
	if err != nil {
		return nil, fmt.Errorf("key %s: %w", k.Name, err)
	}
	der, err := x509.MarshalPKIXPublicKey(public.(ssh.CryptoPublicKey).CryptoPublicKey())
	return pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: der}), err
}

func (k Key) public() (public ssh.PublicKey, err error) {
	content, _ := os.ReadFile(k.Name) // If there is no such file, use says so or asks the agent.
	if public, _, _, _, err := ssh.ParseAuthorizedKey(content); err == nil {
		return public, nil
	}
	_, err = ssh.ParsePrivateKey(content)
	locked, isLocked := errors.AsType[*ssh.PassphraseMissingError](err)
	if isLocked && locked.PublicKey != nil {
		return locked.PublicKey, nil
	}
	err = k.use(func(signer ssh.Signer) error {
		public = signer.PublicKey()
		return nil
	})
	return public, err
}
