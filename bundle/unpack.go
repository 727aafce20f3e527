package bundle

import (
	"cmp"
	"context"
	"slices"

	"github.com/govverify/govverify/internal/decode"
)

// unpackArchives lists the members of each archive that lies among the files,
// under the archive's name. A member that equals another file is not read
// again, or a backup beside the logs would turn each call into a replay.
func (t *Tree) unpackArchives(ctx context.Context) error {
	archives := archivesAmong(t.Files)
	if len(archives) == 0 {
		return nil
	}
	// They share the limits, or a thousand small archives could each expand to the allowance.
	var size int64
	for _, f := range archives {
		size += f.Size
	}
	limits := newBudget(size)
	known := newOriginals(t.Files)
	for depth := 1; len(archives) > 0; depth++ {
		before := len(t.Files)
		for _, f := range archives {
			if err := t.unpack(ctx, f, depth, limits); err != nil {
				return err
			}
		}
		t.classify(t.Files[before:])
		archives = archivesAmong(t.dropCopies(archives, before, known))
	}
	t.sort()
	return nil
}

func archivesAmong(files []*File) []*File {
	return slices.DeleteFunc(slices.Clone(files), func(f *File) bool {
		return f.Kind != Evidence || !decode.IsArchive(f.head())
	})
}

// unpack adds the members of one archive. What keeps it from being read is its fault.
func (t *Tree) unpack(ctx context.Context, f *File, depth int, limits *budget) error {
	if depth > maxNesting {
		t.unreadable(f.Name, "it lies inside %d other archives; unpack it yourself if you trust it", maxNesting)
		return nil
	}
	before := len(t.Files)
	err := t.listMembers(ctx, f, limits)
	for _, member := range t.Files[before:] {
		member.archive = f
	}
	if isFatal(ctx, err) {
		return cmp.Or(ctx.Err(), err)
	}
	if err != nil {
		t.unreadable(f.Name, "%v", err)
	}
	return nil
}

// listMembers lists the members from a copy, so that they are of the bytes that were hashed.
func (t *Tree) listMembers(ctx context.Context, f *File, limits *budget) error {
	source, err := f.Open()
	if err != nil {
		return err
	}
	defer source.Close()
	content, err := t.spool(ctx, source)
	if err != nil {
		return err
	}
	_, err = t.mountArchive(ctx, content, f.Name, f.Name, limits)
	return err
}

// dropCopies returns the new members, t.Files[from:], that are still listed.
// A copy stays as a link, since the archive's own checksums may name it, unless
// the archive holds nothing else.
func (t *Tree) dropCopies(archives []*File, from int, known originals) []*File {
	copies := map[*File]int{}
	hasNews := fileSet{}
	for _, member := range t.Files[from:] {
		switch {
		case member.Kind == Link || member.Kind == Clutter && isSystemFile(member):
			// Neither is evidence.
		case known.hasEqual(member):
			copies[member.archive]++
			if member.Kind != Metadata {
				member.Kind = Link
			}
		default:
			hasNews[member.archive] = true
			known.add(member)
		}
	}
	for _, f := range archives {
		f.isCopy = copies[f] > 0 && !hasNews[f] && !t.hasFaultIn(f)
		if f.isCopy {
			t.Notes = append(t.Notes, f.Name+" holds only copies of other files, which were read once.")
		}
	}
	t.Files = slices.DeleteFunc(t.Files, func(f *File) bool { return f.archive != nil && f.archive.isCopy })
	return t.Files[from:]
}

// hasFaultIn reports whether some part of an archive could not be listed.
func (t *Tree) hasFaultIn(archive *File) bool {
	return slices.ContainsFunc(t.faults, func(f Fault) bool {
		return f.File == archive.Name || within(archive.Name, f.File)
	})
}
