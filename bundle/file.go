package bundle

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/govverify/govverify/internal/decode"
)

// maxMetadata is the size limit of a checksum file, a pin or a manifest.
const maxMetadata = 64 << 20

// A Kind says what becomes of a file, as far as its name and place tell.
type Kind int

// The kinds of file.
const (
	Evidence Kind = iota // Its content decides what it is.
	Metadata             // It holds checksums, a signature, a manifest, a pin, a scenario list or an environment.
	Code                 // It is never parsed, as with the adapter under runner/.
	Link                 // It is a second name for another file of the tree.
	Vendored             // It lies in a virtual environment, node_modules or a checkout of the benchmark.
	Clutter              // It is no evidence and needs no checksum, as with .DS_Store.
)

// A File is one file of a Tree. Its methods may not be called concurrently.
type File struct {
	Name string // It is relative, with forward slashes.
	Size int64
	Kind Kind

	path       string // Where it is on disk, if it is there.
	target     string // The name of the file that a Link stands for.
	open       func() (io.ReadCloser, error)
	content    []byte // Metadata is kept, so that the bytes judged are the bytes hashed.
	digest     string
	hasChanged bool // A reading ended in errChanged.

	archive *File // The file of the tree that holds this member, if there is one.
	isCopy  bool  // It is an archive whose members all equal other files.
}

func diskFile(name, path string, info fs.FileInfo) *File {
	if resolved, err := realPath(path); err == nil {
		path = resolved
	}
	open := func() (io.ReadCloser, error) { return openListed(path, info) }
	return &File{Name: name, Size: info.Size(), path: path, open: open}
}

func sectionFile(name string, content *io.SectionReader) *File {
	return &File{Name: name, Size: content.Size(), open: func() (io.ReadCloser, error) {
		return io.NopCloser(io.NewSectionReader(content, 0, content.Size())), nil
	}}
}

func memoryFile(name string, content []byte) *File {
	f := sectionFile(name, io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content))))
	f.Kind = Metadata
	return f
}

func (f *File) isSameAs(info fs.FileInfo) bool {
	own, err := os.Stat(f.path)
	return err == nil && f.Kind != Link && os.SameFile(own, info)
}

// Open reads the file's bytes and hashes them as they pass. The first read to
// the end fixes the digest, and a later one fails if it sees other bytes.
func (f *File) Open() (io.ReadCloser, error) {
	source, err := f.open()
	if err != nil {
		f.hasChanged = f.hasChanged || errors.Is(err, errChanged)
		return nil, withoutPath(err)
	}
	return &hashingReader{ReadCloser: source, file: f, sum: sha256.New()}, nil
}

// head returns the first bytes of the file's content, with compression undone,
// or nothing if they cannot be read.
func (f *File) head() []byte {
	source, err := f.open()
	if err != nil {
		return nil
	}
	defer source.Close()
	text, content, err := decode.Decompress(source)
	if err != nil {
		return nil
	}
	defer text.Close()
	head, _ := content.Peek(decode.TarBlock) // Whoever reads the file meets the error again.
	return head
}

// Digest returns the file's SHA-256 in hex, reading it if nobody has yet.
func (f *File) Digest() (string, error) {
	if f.digest != "" {
		return f.digest, nil
	}
	err := f.copyTo(io.Discard)
	return f.digest, err
}

func (f *File) copyTo(w io.Writer) error {
	r, err := f.Open()
	if err != nil {
		return err
	}
	_, err = io.Copy(w, r)
	return errors.Join(err, r.Close())
}

// bytes returns the content of a small file.
func (f *File) bytes() ([]byte, error) {
	if f.Size > maxMetadata {
		return nil, fmt.Errorf("it is larger than %d MiB", maxMetadata>>20)
	}
	if f.content == nil {
		var all bytes.Buffer
		if err := f.copyTo(&all); err != nil {
			return nil, err
		}
		f.content = all.Bytes()
	}
	return f.content, nil
}

// lines returns a small text file's lines, whatever its encoding and line ends.
func (f *File) lines() ([]string, error) {
	raw, err := f.bytes()
	if err != nil {
		return nil, err
	}
	text, err := decode.All(raw, maxMetadata)
	return strings.Split(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n"), err
}

// readLines returns the lines of a small text file on disk.
func readLines(name string) ([]string, error) {
	content, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return memoryFile(name, content).lines()
}
