package bundle

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"

	"github.com/govverify/govverify/internal/atomicfile"
)

// A Seal is what sealing a folder wrote.
type Seal struct {
	Files    int    // How many files SHA256SUMS lists.
	Digest   string // The SHA-256 of SHA256SUMS, and so of everything.
	Signer   string // The key's fingerprint, if it was signed.
	Warnings []string
}

// Seal writes the manifest, a SHA256SUMS over every file but clutter and, given
// a key, its signature; given pack, it also writes an archive of that name. The
// tree must be a folder. It does not look at earlier checksums: call Verify
// first, so as not to seal over a change.
func (t *Tree) Seal(ctx context.Context, manifest Manifest, key *Key, pack string) (*Seal, error) {
	if t.dir == "" || t.single {
		return nil, errors.New("only a folder can be sealed")
	}
	manifest.Version = manifestVersion
	manifest.Scenarios = append([]string{}, manifest.Scenarios...) // The schema wants a list, and not null.
	text, err := json.MarshalIndent(manifest, "", "  ")
	if err != nil {
		return nil, err
	}
	own := []*File{memoryFile(manifestName, append(text, '\n'))}
	files := slices.DeleteFunc(slices.Clone(t.Files), func(f *File) bool {
		isRewritten := f.Name == manifestName || f.Name == sumsName || f.Name == signatureName
		return isRewritten || f.archive != nil || f.Kind == Clutter || strings.HasPrefix(f.Name, "../")
	})
	sums, err := listSums(ctx, slices.Concat(files, own))
	if err != nil {
		return nil, err
	}
	own = append(own, sums)
	seal := &Seal{Files: len(files) + 1}
	seal.Digest, err = sums.Digest()
	if err != nil {
		return nil, err
	}
	signature, err := t.signature(sums, key, seal)
	if err != nil {
		return nil, err
	}
	if signature != nil {
		own = append(own, signature)
	}
	if err := t.writeSeal(ctx, own, files, pack); err != nil {
		return nil, err
	}
	if signature == nil && t.find(signatureName) != nil {
		const warning = signatureName + " signed the earlier checksums and was removed; sign again with --key"
		seal.Warnings = append(seal.Warnings, warning)
		err = os.Remove(filepath.Join(t.dir, signatureName))
	}
	return seal, err
}

// writeSeal writes the seal's own files and the pack, or none of them.
func (t *Tree) writeSeal(ctx context.Context, own, sealed []*File, pack string) error {
	var staged atomicfile.Batch
	defer staged.Discard()
	for _, f := range own {
		if err := stage(&staged, filepath.Join(t.dir, f.Name), f.copyTo); err != nil {
			return err
		}
	}
	if pack != "" {
		if err := t.stagePack(ctx, &staged, pack, slices.Concat(sealed, own)); err != nil {
			return err
		}
	}
	// The pack alone may lie elsewhere, so it is the first to be renamed, and to fail.
	slices.Reverse(staged)
	return staged.Commit()
}

// stage adds a file that anyone may read, and that outlives a loss of power.
func stage(staged *atomicfile.Batch, name string, content func(io.Writer) error) error {
	err := staged.Stage(name, 0o600, func(file *os.File) error {
		return errors.Join(content(file), file.Chmod(0o644), file.Sync())
	})
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", name, withoutPath(err))
	}
	return nil
}

// listSums returns a SHA256SUMS of the files.
func listSums(ctx context.Context, files []*File) (*File, error) {
	slices.SortFunc(files, byName)
	var list []byte
	for _, f := range files {
		digest, err := f.Digest()
		err = errors.Join(err, ctx.Err())
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f.Name, err)
		}
		list = append(list, formatSumLine(digest, f.Name)...)
	}
	return memoryFile(sumsName, list), nil
}

// signature returns the one that belongs with sums: a new one, the one there is
// if it still holds, or none.
func (t *Tree) signature(sums *File, key *Key, seal *Seal) (*File, error) {
	signature := t.find(signatureName)
	if key != nil {
		content, err := key.sign(sums, signature)
		if err != nil {
			return nil, err
		}
		signature = memoryFile(signatureName, content)
	}
	if signature == nil {
		return nil, nil
	}
	public, err := signedBy(sums, signature)
	switch {
	case err == nil:
		seal.Signer = ssh.FingerprintSHA256(public)
		return signature, nil
	case key != nil:
		return nil, fmt.Errorf("key %s gave no usable signature: %w", key.Name, err)
	}
	return nil, nil
}
