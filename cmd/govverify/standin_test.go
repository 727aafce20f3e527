package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/objfile"
)

// standIn makes a git checkout of testdata/standin in a folder. It needs no git.
func standIn(t *testing.T, dir string) {
	t.Helper()
	if testing.Short() {
		t.Skip("it starts Python")
	}
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip("python3 is not installed")
	}
	if err := os.CopyFS(dir, os.DirFS("../../testdata/standin")); err != nil {
		t.Fatal(err)
	}
	objects := t.TempDir()
	const person = "Test <test@example.com> 0 +0000"
	text := fmt.Sprintf("tree %s\nauthor %s\ncommitter %[2]s\n\nStand in\n", storeTree(t, objects, dir), person)
	commit := storeObject(t, objects, plumbing.CommitObject, []byte(text))
	err := errors.Join(
		os.CopyFS(filepath.Join(dir, ".git", "objects"), os.DirFS(objects)),
		os.WriteFile(filepath.Join(dir, ".git", "HEAD"), []byte(commit.String()+"\n"), 0o600),
	)
	if err != nil {
		t.Fatal(err)
	}
}

func storeTree(t *testing.T, objects, dir string) plumbing.Hash {
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	var tree []byte
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if entry.IsDir() {
			hash := storeTree(t, objects, path)
			tree = fmt.Appendf(tree, "40000 %s\x00%s", entry.Name(), hash[:])
			continue
		}
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		hash := storeObject(t, objects, plumbing.BlobObject, content)
		tree = fmt.Appendf(tree, "100644 %s\x00%s", entry.Name(), hash[:])
	}
	return storeObject(t, objects, plumbing.TreeObject, tree)
}

func storeObject(t *testing.T, objects string, kind plumbing.ObjectType, content []byte) plumbing.Hash {
	var packed bytes.Buffer
	writer := objfile.NewWriter(&packed)
	if err := writer.WriteHeader(kind, int64(len(content))); err != nil {
		t.Fatal(err)
	}
	_, err := writer.Write(content)
	name := writer.Hash().String()
	err = errors.Join(
		err,
		writer.Close(),
		os.MkdirAll(filepath.Join(objects, name[:2]), 0o700),
		os.WriteFile(filepath.Join(objects, name[:2], name[2:]), packed.Bytes(), 0o600),
	)
	if err != nil {
		t.Fatal(err)
	}
	return writer.Hash()
}
