package record

import (
	"bytes"
	"regexp"
	"testing"

	"github.com/govverify/govverify/verify/internal/model"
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
	producer := &model.Producer{Name: "p"}
	labels := NewLabels(2000, []*model.Producer{producer}, func(string) bool { return false })
	in := labels.NewInterner()
	f.Fuzz(func(t *testing.T, a, b []byte, file uint32, line, nth uint64) {
		if len(a) > MaxID || len(b) > MaxID {
			return
		}
		place := model.Place{File: int(file), Line: int(line >> 1), Nth: nth}
		keyOf := func(id []byte) uint64 {
			r := model.Record{ID: id, Place: place, Arguments: []byte("x"), Event: in.Event(new(Draft), model.Decision, producer)}
			SetParty(&r, in.Party(new(Draft)))
			packed := labels.Append(nil, &r)
			labels.Unpack(packed, &r, new(model.Buffer))
			if !bytes.Equal(r.ID, id) || r.Place != place || string(r.Arguments) != "x" {
				t.Fatalf("%q at %v came back as %q at %v", id, place, r.ID, r.Place)
			}
			return model.KeyOf(r.ID)
		}
		bothUUIDs := uuidPattern.Match(a) && uuidPattern.Match(b)
		if want := bytes.Equal(a, b) || bothUUIDs && bytes.EqualFold(a, b); (keyOf(a) == keyOf(b)) != want {
			t.Errorf("%q and %q are one ID: got %v", a, b, !want)
		}
	})
}
