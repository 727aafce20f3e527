package jsonscan

import "bytes"

// A Scanned is an object whose members have been found.
type Scanned struct {
	Text    []byte
	Members []Member
}

// Scan finds the members of an object. Any other value has none.
func Scan(text []byte) Scanned { return Scanned{Text: text, Members: Members(text)} }

// Get returns the value of the first member with this key, or nil.
func (o Scanned) Get(key string) []byte {
	for _, m := range o.Members {
		if string(m.Key(o.Text)) == key {
			return m.Value(o.Text)
		}
	}
	return nil
}

// First returns the value of the first of the keys that is not empty in an object, or nil.
func First(object []byte, keys ...string) []byte {
	members := Members(object)
	for _, key := range keys {
		for _, m := range members {
			if string(m.Key(object)) == key && !IsEmpty(m.Value(object)) {
				return m.Value(object)
			}
		}
	}
	return nil
}

// IsEmpty reports whether a scanned value is absent, null, NaN or the empty string.
func IsEmpty(raw []byte) bool {
	return len(raw) == 0 || raw[0]|0x20 == 'n' || len(raw) == 2 && raw[0] == '"'
}

// IsValue reports whether a text is one well-formed value and nothing more.
func IsValue(text []byte) bool {
	end, fault := Value(text, 0)
	return fault == None && end == len(text)
}

// Embedded returns the array or object that a string spells out, as a table's
// cell does. It returns any other value unchanged.
func Embedded(raw []byte) []byte {
	if len(raw) == 0 || raw[0] != '"' {
		return raw
	}
	text := bytes.TrimSpace(Text(raw))
	if len(text) == 0 || text[0] != '[' && text[0] != '{' || !IsValue(text) {
		return raw
	}
	return text
}

// Trim is bytes.TrimSpace, and is quick where there is nothing to trim.
func Trim(s []byte) []byte {
	if len(s) > 0 && s[0]-'!' <= '~'-'!' && s[len(s)-1]-'!' <= '~'-'!' {
		return s
	}
	return bytes.TrimSpace(s)
}

// Standard returns scanned JSON with null in the place of NaN and Infinity, which other parsers refuse.
func Standard(raw []byte) []byte {
	if !bytes.Contains(raw, []byte("NaN")) && !bytes.Contains(raw, []byte("Infinity")) {
		return raw
	}
	var out []byte
	for i := 0; i < len(raw); {
		end := i + 1
		isNotFinite := raw[i] == 'N' || raw[i] == 'I' || raw[i] == '-' && is(raw, i+1, 'I')
		if isNotFinite || raw[i] == '"' {
			end, _ = Value(raw, i)
		}
		if isNotFinite {
			out = append(out, "null"...)
		} else {
			out = append(out, raw[i:end]...)
		}
		i = end
	}
	return out
}
