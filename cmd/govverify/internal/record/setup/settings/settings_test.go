package settings

import "testing"

// Taking any item out of JSON, or spelling any string of TOML anew, must leave a text that parses.
func FuzzOffsets(f *testing.F) {
	f.Add(`{"a": [1, /* , */ "b" // c`+"\n"+`, {"d": null},], "e": {}}`, false)
	f.Add("a.b = [ 'x', # ]\n 1979-05-27 07:32:00Z, { c = \"\"\"d\"\"\" } ]\n[[e]]\nf = []\n", true)
	f.Fuzz(func(t *testing.T, text string, isTOML bool) {
		file := &File{Path: "settings.json", Text: []byte(text)}
		if isTOML {
			file.Path = "config.toml"
		}
		if file.parse() != nil {
			return
		}
		for values := []*Value{file.Root}; len(values) > 0; values = values[1:] {
			v := values[0]
			values = append(values, v.items...)
			var edits []Edit
			switch {
			case isTOML && v.Kind == String:
				edits = []Edit{Replace(v, Quote(v.Text))}
			case !isTOML && v.Parent != nil:
				edits = file.Remove(v)
			}
			edited := *file
			if err := edited.Apply(edits...); err != nil {
				t.Errorf("%q became %q: %v", text, edited.Text, err)
			}
		}
	})
}
