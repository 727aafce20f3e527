package bundle

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/go-git/go-git/v5/plumbing/format/objfile"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
)

// maxAlternateDepth is how far git follows one objects folder to another.
const maxAlternateDepth = 5

// An objectStore finds git's objects wherever git would. The storage of go-git
// does not: it misses the packs that git maintenance names loose-*, and most
// folders that a clone with --shared or --reference borrows from.
type objectStore struct {
	dirs  []string
	packs []*packfile.Packfile
}

// add takes in an objects folder, and those that it borrows from.
func (s *objectStore) add(dir string, depth int) error {
	if slices.Contains(s.dirs, dir) || depth > maxAlternateDepth {
		return nil
	}
	s.dirs = append(s.dirs, dir)
	indexes, _ := fs.Glob(os.DirFS(dir), "pack/*.idx") // The pattern is well formed.
	for _, index := range indexes {
		if err := s.addPack(dir, index); err != nil && !isClutter(index) {
			return fmt.Errorf("%s: %w", index, err)
		}
	}
	for line := range strings.Lines(readGitFile(dir, "info/alternates")) {
		line = strings.TrimRight(line, "\r\n")
		if unquoted, err := strconv.Unquote(line); err == nil {
			line = unquoted
		}
		if line == "" || line[0] == '#' {
			continue
		}
		if err := s.add(fromDir(dir, line), depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (s *objectStore) addPack(dir, indexName string) error {
	index := idxfile.NewMemoryIndex()
	folder := osfs.New(dir)
	indexFile, err := folder.Open(indexName)
	if err != nil {
		return err
	}
	if err := errors.Join(idxfile.NewDecoder(indexFile).Decode(index), indexFile.Close()); err != nil {
		return err
	}
	pack, err := folder.Open(strings.TrimSuffix(indexName, ".idx") + ".pack")
	if errors.Is(err, fs.ErrNotExist) { // Git too passes over an index whose pack is gone.
		return nil
	}
	if err != nil {
		return err
	}
	s.packs = append(s.packs, packfile.NewPackfile(index, nil, pack, 0))
	return nil
}

// read hands the object that has this hash to the Decode of a commit or a tree.
func (s *objectStore) read(hash plumbing.Hash, decode func(plumbing.EncodedObject) error) error {
	found, err := s.find(hash)
	if err == nil && found.Hash() != hash {
		err = errors.New("it holds another object")
	}
	if err == nil {
		err = decode(found)
	}
	if err != nil {
		return fmt.Errorf("object %s: %w", hash, err)
	}
	return nil
}

func (s *objectStore) find(hash plumbing.Hash) (plumbing.EncodedObject, error) {
	for _, pack := range s.packs {
		if has, err := pack.Contains(hash); err == nil && has {
			return pack.Get(hash)
		}
	}
	name := hash.String()
	for _, dir := range s.dirs {
		packed := readGitFile(dir, name[:2]+"/"+name[2:])
		if packed != "" {
			return decodeLoose(packed)
		}
	}
	return nil, errors.New("it is missing; git fsck says more, and a new clone mends it")
}

func decodeLoose(packed string) (plumbing.EncodedObject, error) {
	reader, err := objfile.NewReader(strings.NewReader(packed))
	if err != nil {
		return nil, err
	}
	kind, _, err := reader.Header()
	object := new(plumbing.MemoryObject)
	if err == nil {
		object.SetType(kind)
		_, err = io.Copy(object, io.LimitReader(reader, maxMetadata))
	}
	return object, errors.Join(err, reader.Close())
}

func (s *objectStore) close() {
	for _, pack := range s.packs {
		_ = pack.Close() // It was only read.
	}
}
