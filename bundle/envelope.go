package bundle

import (
	"encoding/asn1"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"

	"golang.org/x/crypto/ssh"
)

// OpenStatement returns the statement in what [Key.SignStatement] wrote, and names its signer.
// It fails unless an allowed key has signed that very statement.
func (s *Signers) OpenStatement(text []byte) (statement []byte, who string, err error) {
	var signed sigstoreBundle
	if err := json.Unmarshal(text, &signed); err != nil {
		return nil, "", fmt.Errorf("it is not a signed verdict: %w", err)
	}
	if signed.MediaType != sigstoreType || signed.Envelope.PayloadType != inTotoType {
		return nil, "", errors.New("it is not a signed verdict, as govverify attest writes one")
	}
	message := signedMessage(signed.Envelope.Payload)
	for _, entry := range s.entries {
		for _, signature := range signed.Envelope.Signatures {
			// An envelope holds no certificate, so an authority vouches for no verdict.
			if !entry.isAuthority && verifiesBare(entry.key, message, signature.Signature) {
				who, err := s.accept(entry.key)
				if err != nil {
					return nil, "", err
				}
				return signed.Envelope.Payload, who, nil
			}
		}
	}
	return nil, "", errors.New("none of the allowed signers has signed it, or it was changed since")
}

// signedMessage returns what DSSE has a key sign for a statement.
func signedMessage(statement []byte) []byte {
	return fmt.Appendf(nil, "DSSEv1 %d %s %d %s", len(inTotoType), inTotoType, len(statement), statement)
}

// verifiesBare checks a signature that signBare has made.
func verifiesBare(key ssh.PublicKey, message, bare []byte) bool {
	key, err := dsseKey(key)
	if err != nil {
		return false
	}
	signature := ssh.Signature{Format: key.Type(), Blob: bare}
	switch key.Type() {
	case ssh.KeyAlgoRSA:
		signature.Format = ssh.KeyAlgoRSASHA256
	case ssh.KeyAlgoECDSA256, ssh.KeyAlgoECDSA384, ssh.KeyAlgoECDSA521:
		var point struct{ R, S *big.Int }
		if rest, err := asn1.Unmarshal(bare, &point); err != nil || len(rest) > 0 {
			return false
		}
		signature.Blob = ssh.Marshal(point)
	}
	return key.Verify(message, &signature) == nil
}
