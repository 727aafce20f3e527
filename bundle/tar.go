package bundle

import (
	"archive/tar"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
)

// readTar copies the members to a scratch file, since a tar can only be read in
// order. Damage is a fault of the archive, and the members before it are kept.
func (a *archive) readTar(ctx context.Context, source io.Reader) error {
	reader := tar.NewReader(source)
	for {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return a.endTar(ctx, checkPadding(source))
		}
		if header == nil {
			return a.endTar(ctx, err)
		}
		if err := a.count(uint64(header.Size)); err != nil {
			return err
		}
		if err := a.addTarMember(ctx, header, reader); err != nil {
			return a.endTar(ctx, err)
		}
	}
}

// endTar returns the error that ended the reading if it is this machine's, and
// otherwise records it as damage.
func (a *archive) endTar(ctx context.Context, err error) error {
	if isFatal(ctx, err) {
		return cmp.Or(ctx.Err(), err)
	}
	if err != nil {
		a.tree.unreadable(a.label, "the archive is cut off or damaged: %v", err)
	}
	return nil
}

// checkPadding reads past a tar's end mark, where the compression's own checksum
// lies, and where concatenation would have left members unlisted.
func checkPadding(source io.Reader) error {
	rest, err := io.ReadAll(io.LimitReader(source, 4<<20))
	if err == nil && len(bytes.Trim(rest, "\x00")) > 0 {
		return errors.New("data follows its end mark")
	}
	return err
}

func (a *archive) addTarMember(ctx context.Context, header *tar.Header, r io.Reader) error {
	switch header.Typeflag {
	case tar.TypeDir, tar.TypeXGlobalHeader:
	case tar.TypeSymlink:
		a.addLink(header.Name, header.Linkname, path.Dir(header.Name))
	case tar.TypeLink:
		a.addLink(header.Name, header.Linkname, ".")
	case tar.TypeReg, tar.TypeGNUSparse:
		content, err := a.tree.spool(ctx, r)
		if err != nil {
			return fmt.Errorf("%s: %w", header.Name, err)
		}
		a.add(header.Name, sectionFile("", content))
	default:
		a.tree.unreadable(path.Join(a.prefix, header.Name), "it is a pipe or a device, and was not opened")
	}
	return nil
}
