package bundle

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
)

// zipEncrypted is the bit of a member's flags that says that it is encrypted.
const zipEncrypted = 1

func (a *archive) readZip(content *io.SectionReader) error {
	reader, err := zip.NewReader(content, content.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return fmt.Errorf("the archive is cut off or damaged: %w", err)
	}
	for _, member := range reader.File {
		if err := a.count(member.UncompressedSize64); err != nil {
			return err
		}
	}
	for _, member := range reader.File {
		// PowerShell writes backslashes, and no mode on a folder.
		name := strings.ReplaceAll(member.Name, `\`, "/")
		f := &File{Size: int64(member.UncompressedSize64), open: member.Open}
		mode := member.Mode()
		switch {
		case f.Size == 0 && (mode.IsDir() || strings.HasSuffix(name, "/")):
			continue
		case mode&fs.ModeSymlink != 0:
			target, _ := f.bytes() // An unreadable target leads nowhere, and is reported so.
			a.addLink(name, string(target), path.Dir(name))
		case member.Flags&zipEncrypted != 0:
			a.tree.unreadable(path.Join(a.prefix, name), "it is encrypted")
		default:
			a.add(name, f)
		}
	}
	return nil
}
