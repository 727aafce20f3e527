package bundle

import (
	"fmt"
	"io"

	"golang.org/x/crypto/ssh"
)

// withRSAHash makes an RSA signer use this algorithm. Left alone, an agent
// would use SHA-1. Other signers are returned as they are.
func withRSAHash(signer ssh.Signer, algorithm string) (ssh.Signer, error) {
	key, err := ssh.ParsePublicKey(signer.PublicKey().Marshal()) // An agent's key is only bytes.
	if err != nil || plainKey(key).Type() != ssh.KeyAlgoRSA {
		return signer, err
	}
	choosing, ok := signer.(ssh.AlgorithmSigner)
	if !ok {
		return nil, fmt.Errorf("it cannot sign with %s", algorithm)
	}
	return fixedSigner{AlgorithmSigner: choosing, algorithm: algorithm}, nil
}

// A fixedSigner signs with one algorithm, whichever is asked for.
type fixedSigner struct {
	ssh.AlgorithmSigner
	algorithm string
}

func (s fixedSigner) Sign(rand io.Reader, data []byte) (*ssh.Signature, error) {
	return s.AlgorithmSigner.SignWithAlgorithm(rand, data, s.algorithm)
}

func (s fixedSigner) SignWithAlgorithm(rand io.Reader, data []byte, _ string) (*ssh.Signature, error) {
	return s.Sign(rand, data)
}
