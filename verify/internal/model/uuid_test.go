package model

import (
	"bytes"
	"regexp"
	"testing"
)

var uuidPattern = regexp.MustCompile(`^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`)

func FuzzARecordKeepsItsIDAndPlace(f *testing.F) {
	const uuid = "0a1b2c3d-4e5f-6789-abcd-ef0123456789"
	key, _ := appendUUIDKey(nil, []byte(uuid))
	for _, other := range []string{"", "r1", uuid, "0A1B2C3D-4E5F-6789-ABCD-EF0123456789", string(key)} {
		f.Add([]byte(uuid), []byte(other), uint32(3), uint64(1), uint64(254))
		f.Add([]byte(other), []byte(other), uint32(1<<16), uint64(1<<32), uint64(255))
	}
	for at := range len(uuid) {
		for _, c := range []byte("/:@G`g\x10\xb0") {
			f.Add([]byte(uuid[:at]+string([]byte{c})+uuid[at+1:]), []byte(uuid), uint32(0), uint64(0), uint64(0))
		}
	}
	producer := &Producer{Name: "p"}
	labels := NewLabels(2000, []*Producer{producer}, func(string) bool { return false })
	in := labels.NewInterner()
	f.Fuzz(func(t *testing.T, a, b []byte, file uint32, line, nth uint64) {
		if len(a) > maxID || len(b) > maxID {
			return
		}
		place := Place{File: int(file), Line: int(line >> 1), Nth: nth}
		keyOf := func(id []byte) []byte {
			r := Record{ID: id, Place: place, Arguments: []byte("x"), Event: in.Event(new(Draft), Decision, producer)}
			r.SetParty(in.Party(new(Draft)))
			packed := r.Append(nil)
			labels.Unpack(packed, &r, new(IDBuffer))
			if !bytes.Equal(r.ID, id) || r.Place != place || string(r.Arguments) != "x" {
				t.Fatalf("%q at %v came back as %q at %v", id, place, r.ID, r.Place)
			}
			return PackedKey(packed)
		}
		if bytes.Equal(keyOf(a), keyOf(b)) != SameID(a, b) {
			t.Errorf("the keys of %q and %q disagree with SameID", a, b)
		}
		bothUUIDs := uuidPattern.Match(a) && uuidPattern.Match(b)
		if want := bytes.Equal(a, b) || bothUUIDs && bytes.EqualFold(a, b); SameID(a, b) != want {
			t.Errorf("SameID(%q, %q) is not %v", a, b, want)
		}
	})
}
