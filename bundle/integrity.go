package bundle

import (
	"context"
	"fmt"
	"slices"
)

// A FaultKind says what is wrong with a bundle's files.
type FaultKind int

// The kinds of fault.
const (
	Unreadable       FaultKind = iota // a file, link or member could not be read
	NoChecksums                       // a checksum file is empty, or a seal has none
	Mismatch                          // a listed file has another digest
	Absent                            // a listed file is not there
	Malformed                         // a checksum line is unreadable or leaves the bundle
	Unlisted                          // no checksum covers a file
	Unsealed                          // the same, inside a sealed folder
	Unsigned                          // no verified signature covers a file
	SignatureMissing                  // signers were given, and nothing is signed
	SignatureInvalid                  // the signature or its key is not accepted
	PinMalformed                      // a pin holds no full commit hash
)

// A Fault is one thing wrong with one file.
type Fault struct {
	Kind   FaultKind
	File   string
	Detail string // a clause about File, such as "it is encrypted"
	Source string // the file that made the broken promise, if another
	Line   int    // in Source, or else in File
}

// A Claim is one line of a file that says something about the run.
type Claim struct {
	Value string
	File  string
	Line  int
}

// Integrity is what a bundle's metadata says, and whether its files bear it out.
type Integrity struct {
	Faults    []Fault
	Notes     []string
	Checksums int             // entries read, from all checksum files
	Listed    map[string]bool // the files that they cover

	Commits       []Claim
	ScenarioLists [][]Claim // the paths in each list
	Python        string
	Manifests     map[string]Manifest // by file name

	Signed bool   // a signature is present
	Signer string // its principals and key, if it was verified
}

// Verify reads the metadata, and checks the checksums and, given signers, the
// signature. It reads again no file that has been read to its end.
func (t *Tree) Verify(ctx context.Context, signers *Signers) (*Integrity, error) {
	v := verifier{Tree: t, Integrity: &Integrity{Faults: slices.Clone(t.faults), Listed: map[string]bool{}, Manifests: map[string]Manifest{}}}
	v.readPins()
	v.readEnvironments()
	v.readScenarioLists()
	v.readManifests()
	v.checkSums(ctx, signers)
	t.sort()
	return v.Integrity, ctx.Err()
}

type verifier struct {
	*Tree
	*Integrity
}

func (v verifier) fault(kind FaultKind, file string, line int, format string, args ...any) {
	v.Faults = append(v.Faults, Fault{Kind: kind, File: file, Line: line, Detail: fmt.Sprintf(format, args...)})
}

// text returns a file's lines, or reports why it cannot.
func (v verifier) text(f *File) ([]string, bool) {
	lines, err := f.lines()
	if err != nil {
		v.fault(Unreadable, f.Name, 0, "%v", err)
	}
	return lines, err == nil
}
