package settings

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

func (f *File) parseTOML() error {
	// The parser below has the offsets, and only the decoder finds a key that is given twice.
	err := toml.Unmarshal(f.Text, &struct{}{})
	if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := fault.Position()
		return fmt.Errorf("%s: line %d: %s", f.Path, line, strings.TrimPrefix(err.Error(), "toml: "))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", f.Path, err)
	}
	f.Root = &Value{Kind: Object}
	table := f.Root
	var parser unstable.Parser
	parser.Reset(f.Text)
	for parser.NextExpression() {
		switch node := parser.Expression(); node.Kind {
		case unstable.Table:
			table, _ = descend(f.Root, node)
		case unstable.ArrayTable:
			list, _ := descend(f.Root, node)
			list.Kind = Array
			table = list.add(&Value{Kind: Object, start: int(node.Child().Raw.Offset)})
		case unstable.KeyValue:
			f.addMember(table, node).isOnOwnLine = true
		}
	}
	return parser.Error()
}

// descend follows the dotted key of a node, and makes what is missing. It also returns where the key ends.
func descend(v *Value, node *unstable.Node) (found *Value, keyEnd int) {
	keyStart := -1
	for parts := node.Key(); parts.Next(); {
		part := parts.Node()
		at := int(part.Raw.Offset)
		if keyStart < 0 {
			keyStart = at
		}
		if v.Kind == Array && len(v.items) > 0 {
			v = v.items[len(v.items)-1]
		}
		next := v.Get(string(part.Data))
		if next == nil {
			next = v.add(&Value{Kind: Object, Key: string(part.Data), keyStart: keyStart, nameStart: at, start: at})
		}
		v = next
		keyEnd = at + int(part.Raw.Length)
	}
	return v, keyEnd
}

func (f *File) addMember(table *Value, node *unstable.Node) *Value {
	v, keyEnd := descend(table, node)
	f.fill(v, node.Value(), keyEnd+bytes.IndexByte(f.Text[keyEnd:], '=')+1)
	return v
}

// fill reads a value, which is the first thing after an offset.
func (f *File) fill(v *Value, node *unstable.Node, after int) {
	v.start = f.skipFiller(after)
	v.end = v.start + 1
	switch node.Kind {
	case unstable.Array:
		v.Kind = Array
		for elements := node.Children(); elements.Next(); {
			element := v.add(&Value{})
			f.fill(element, elements.Node(), v.end)
			element.keyStart = element.start
			v.end = element.end
		}
	case unstable.InlineTable:
		v.Kind = Object
		for members := node.Children(); members.Next(); {
			v.end = f.addMember(v, members.Node()).end
		}
	case unstable.String:
		v.Kind = String
		v.Text = string(node.Data)
		v.end = v.start + int(node.Raw.Length)
		return
	default:
		v.Kind = Other
		v.Text = string(node.Data)
		v.end = v.start + len(node.Data)
		return
	}
	v.end = f.skipFiller(v.end) + 1
}

// skipFiller returns the first offset from this one on that is no space, comma or comment.
func (f *File) skipFiller(offset int) int {
	for offset < len(f.Text) && strings.IndexByte(" \t\r\n,#", f.Text[offset]) >= 0 {
		if f.Text[offset] == '#' {
			offset = f.lineEnd(offset)
		} else {
			offset++
		}
	}
	return offset
}
