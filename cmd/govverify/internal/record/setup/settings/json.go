package settings

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
)

func (f *File) parseJSON() error {
	// Spaces in place of a byte order mark keep every offset.
	text := f.Text
	if rest, hasMark := bytes.CutPrefix(text, []byte("\ufeff")); hasMark {
		text = append([]byte("   "), rest...)
	}
	parsed, err := hujson.Parse(text)
	if err != nil {
		return fmt.Errorf("%s: %s", f.Path, strings.TrimPrefix(err.Error(), "hujson: "))
	}
	f.Root = fromJSON(parsed)
	if f.Root.Kind != Object {
		return fmt.Errorf("%s: line %d: the settings are not a JSON object", f.Path, f.Line(f.Root))
	}
	return nil
}

func fromJSON(parsed hujson.Value) *Value {
	v := &Value{keyStart: parsed.StartOffset, start: parsed.StartOffset, end: parsed.EndOffset}
	switch content := parsed.Value.(type) {
	case *hujson.Object:
		v.Kind = Object
		for _, member := range content.Members {
			item := v.add(fromJSON(member.Value))
			item.Key = fromJSON(member.Name).Text
			item.keyStart = member.Name.StartOffset
			item.nameStart = item.keyStart
		}
	case *hujson.Array:
		v.Kind = Array
		for _, element := range content.Elements {
			v.add(fromJSON(element))
		}
	case hujson.Literal:
		v.Text = content.String()
		if content.Kind() == '"' {
			v.Kind = String
		}
	}
	return v
}
