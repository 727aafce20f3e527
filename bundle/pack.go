package bundle

import (
	"archive/tar"
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/govverify/govverify/internal/atomicfile"
)

// packTime stands for every member's time, so that the same evidence packs to
// the same bytes. It is the earliest that a zip file can hold in every zone.
var packTime = time.Date(1980, time.January, 2, 0, 0, 0, 0, time.UTC)

func (t *Tree) stagePack(ctx context.Context, staged *atomicfile.Batch, name string, files []*File) error {
	if dir, err := realPath(filepath.Dir(name)); err == nil {
		if relative, err := filepath.Rel(t.dir, dir); err == nil && filepath.IsLocal(relative) {
			return fmt.Errorf("%s lies in the folder that it would pack; write it elsewhere", name)
		}
	}
	slices.SortFunc(files, byName)
	ends := func(suffix string) bool { return strings.HasSuffix(strings.ToLower(name), suffix) }
	return stage(staged, name, func(w io.Writer) error {
		switch {
		case ends(".zip"):
			return writeZip(ctx, w, files)
		case ends(".tar.gz"), ends(".tgz"):
			return writeTar(ctx, gzip.NewWriter(w), files)
		case ends(".tar.zst"):
			compressor, err := zstd.NewWriter(w, zstd.WithEncoderConcurrency(1))
			if err != nil {
				return err
			}
			return writeTar(ctx, compressor, files)
		}
		return errors.New("a pack's name ends in .zip, .tar.gz or .tar.zst")
	})
}

func writeZip(ctx context.Context, w io.Writer, files []*File) error {
	packed := zip.NewWriter(w)
	for _, f := range files {
		header := &zip.FileHeader{Name: f.Name, Method: zip.Deflate, Modified: packTime}
		header.SetMode(0o644)
		if f.target != "" {
			header.SetMode(fs.ModeSymlink | 0o777)
			f = memoryFile(f.Name, []byte(f.linkText()))
		}
		member, err := packed.CreateHeader(header)
		if err == nil {
			err = errors.Join(f.copyTo(member), ctx.Err())
		}
		if err != nil {
			return fmt.Errorf("%s: %w", f.Name, err)
		}
	}
	return packed.Close()
}

func writeTar(ctx context.Context, compressor io.WriteCloser, files []*File) error {
	packed := tar.NewWriter(compressor)
	for _, f := range files {
		header := &tar.Header{Typeflag: tar.TypeReg, Name: f.Name, Size: f.Size, Mode: 0o644, ModTime: packTime}
		if f.target != "" {
			header.Typeflag, header.Linkname, header.Size = tar.TypeSymlink, f.linkText(), 0
		}
		err := packed.WriteHeader(header)
		if err == nil && f.target == "" {
			err = errors.Join(f.copyTo(packed), ctx.Err())
		}
		if err != nil {
			return fmt.Errorf("%s: %w", f.Name, err)
		}
	}
	return errors.Join(packed.Close(), compressor.Close())
}

// linkText is the way from a link's folder to its target.
func (f *File) linkText() string {
	return path.Join(strings.Repeat("../", strings.Count(f.Name, "/")), f.target)
}
