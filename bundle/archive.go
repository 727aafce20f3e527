package bundle

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/govverify/govverify/internal/decode"
)

// The limits on an archive, checked against its headers before anything is
// expanded.
const (
	maxMembers       = 100_000
	maxNesting       = 3 // So many archives may lie one inside another, within a path.
	archiveExpansion = 250
	archiveAllowance = 256 << 20 // Any archive may expand this far.
)

// A budget is what is left of the limits.
type budget struct {
	members int
	bytes   uint64
}

// newBudget returns the limits for archives of this size.
func newBudget(size int64) *budget {
	return &budget{members: maxMembers, bytes: uint64(max(archiveAllowance, size*archiveExpansion))}
}

// An archive adds the members of one zip or tar file to a tree.
type archive struct {
	tree   *Tree
	label  string // The archive's own name in the tree.
	prefix string // What the name of each member begins with.
	budget *budget
	byName map[string]*File // The members so far, by the NFC form of their names.
	links  []*File
}

// mountArchive reports whether content is an archive, and adds its members if so.
func (t *Tree) mountArchive(
	ctx context.Context, content *io.SectionReader, label, prefix string, limits *budget,
) (bool, error) {
	text, source, err := decode.Decompress(io.NewSectionReader(content, 0, content.Size()))
	if err != nil {
		return false, err
	}
	defer text.Close()
	a := archive{tree: t, label: label, prefix: prefix, budget: limits, byName: map[string]*File{}}
	head, _ := source.Peek(decode.TarBlock) // A shorter file is no tar.
	switch {
	case decode.IsZip(head) && len(text.Layers) == 0:
		err = a.readZip(content)
	case decode.IsZip(head):
		err = errors.New("it is a zip file that is compressed again; undo that first")
	case decode.IsTar(head):
		err = a.readTar(ctx, source)
	default:
		return false, nil
	}
	a.resolveLinks()
	return true, err
}

// count holds one more member of this size against the limits.
func (a *archive) count(size uint64) error {
	if a.budget.members == 0 {
		return fmt.Errorf("the archive has more than %d members; unpack it yourself if you trust it", maxMembers)
	}
	if size > a.budget.bytes {
		return fmt.Errorf("the archive expands to over %d MiB and over %d times its size; "+
			"unpack it yourself if you trust it", archiveAllowance>>20, archiveExpansion)
	}
	a.budget.members--
	a.budget.bytes -= size
	return nil
}

// register names a member, unless the name is taken or leaves the archive.
func (a *archive) register(name string, f *File) bool {
	if escapes(name) || path.Clean(name) == "." {
		shown := strings.TrimLeft(name, "/")
		if a.prefix != "" {
			shown = a.prefix + "/" + shown
		}
		a.tree.unreadable(shown, "this member's path, %s, leaves the archive; it was not read", name)
		return false
	}
	f.Name = path.Join(a.prefix, name)
	key := norm.NFC.String(f.Name)
	if a.byName[key] != nil {
		a.tree.unreadable(f.Name, "the archive holds this member more than once; only the first was read")
		return false
	}
	a.byName[key] = f
	return true
}

func (a *archive) add(name string, f *File) {
	if a.register(name, f) {
		a.tree.Files = append(a.tree.Files, f)
	}
}

// addLink adds a link whose target is named from the archive's folder dir.
func (a *archive) addLink(name, target, dir string) {
	link := &File{Kind: Link, target: path.Join(a.prefix, dir, target)}
	if !a.register(name, link) {
		return
	}
	if path.IsAbs(target) || escapes(path.Join(dir, target)) {
		a.tree.unreadable(link.Name, "it is a link that leaves the archive, and was not followed")
		return
	}
	a.links = append(a.links, link)
}

// resolveLinks gives each link the content of its target, once all members are known.
func (a *archive) resolveLinks() {
	folders := map[string]bool{}
	for name := range a.byName {
		for dir := path.Dir(name); !folders[dir]; dir = path.Dir(dir) {
			folders[dir] = true
		}
	}
	for _, link := range a.links {
		target := a.byName[norm.NFC.String(link.target)]
		if target != nil && target.open != nil {
			link.Size, link.open = target.Size, target.open
			a.tree.Files = append(a.tree.Files, link)
		} else if !folders[link.target] {
			a.tree.unreadable(link.Name, "it is a link that leads to no file of the archive")
		}
	}
}

// escapes reports whether a path could lead out of the folder that it is read
// from, on any system.
func escapes(name string) bool {
	name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	hasDrive := len(name) > 2 && name[1:3] == ":/"
	return hasDrive || path.IsAbs(name) || name == ".." || strings.HasPrefix(name, "../")
}
