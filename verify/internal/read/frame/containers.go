package frame

import (
	"bytes"
	"maps"
	"slices"

	"github.com/govverify/govverify/verify/internal/read/jsonscan"
)

const dockerStart = `{"log":`

func startsAsDocker(line []byte) bool { return string(line[:len(dockerStart)]) == dockerStart }

// A rejoiner puts together the lines that Docker and Kubernetes split.
type rejoiner struct {
	open    map[string]*parts // by stream
	members []jsonscan.Member
}

// parts is a split line whose end has not come yet.
type parts struct {
	line int
	text []byte
}

// rejoin reports whether a line is a container runtime's, and takes it if so.
func (r *Reader) rejoin(line []byte) bool {
	var stream, text []byte
	var last, ok bool
	switch {
	case len(line) < 8:
	case line[0] == '{' && (r.window.line == 1 || r.format == "Docker json-file" || startsAsDocker(line)):
		stream, text, last, ok = r.parts.docker(line)
		if ok {
			r.found("Docker json-file")
		}
	case line[4] == '-' && line[0]-'0' <= 9:
		stream, text, last, ok = cri(line)
		if ok {
			r.found("Kubernetes CRI")
		}
	}
	if !ok {
		return false
	}
	open := r.parts.open[string(stream)]
	if open == nil && last {
		r.emit(Content, r.window.line, bytes.TrimSpace(text))
		return true
	} else if open == nil {
		open = &parts{line: r.window.line}
		if r.parts.open == nil {
			r.parts.open = map[string]*parts{}
		}
		r.parts.open[string(stream)] = open
	}
	if len(open.text) <= MaxEntry {
		open.text = append(open.text, text...)
	}
	if last {
		r.flush(string(stream))
	}
	return true
}

func (r *Reader) flush(stream string) {
	open := r.parts.open[stream]
	if len(open.text) > MaxEntry {
		r.add(Entry{Kind: Broken, Line: open.line, Cause: tooLarge}, nil)
	} else {
		r.emit(Content, open.line, bytes.TrimSpace(open.text))
	}
	delete(r.parts.open, stream)
}

func (r *Reader) flushParts() {
	for _, stream := range slices.Sorted(maps.Keys(r.parts.open)) {
		r.flush(stream)
	}
}

func (j *rejoiner) docker(line []byte) (stream, text []byte, last, ok bool) {
	j.members = j.members[:0]
	end, fault := jsonscan.Object(line, 0, &j.members)
	if fault != jsonscan.None || jsonscan.Space(line, end) < len(line) {
		return nil, nil, false, false
	}
	for _, m := range j.members {
		value := m.Value(line)
		switch string(m.Key(line)) {
		case "log":
			text, ok = jsonscan.Text(value), value[0] == '"' && text == nil
		case "stream":
			stream = jsonscan.Text(value)
		case "time", "attrs":
		default:
			return nil, nil, false, false // a shipper's own wrapper, which is not split
		}
	}
	last = bytes.HasSuffix(text, []byte("\n"))
	if !last && j.open[string(stream)] == nil && bytes.HasPrefix(text, []byte("{")) {
		_, fault := jsonscan.Value(text, 0) // some exports drop the line feed
		last = fault == jsonscan.None
	}
	return stream, text, last, ok && isStream(stream)
}

// cri takes apart a line of Kubernetes: a time, a stream, P for a part or F for the last, and the text.
func cri(line []byte) (stream, text []byte, last, ok bool) {
	space := []byte(" ")
	_, rest, _ := bytes.Cut(bytes.TrimSuffix(line, []byte("\r")), space)
	stream, rest, _ = bytes.Cut(rest, space)
	tag, text, _ := bytes.Cut(rest, space)
	return stream, text, string(tag) == "F", isStream(stream) && (string(tag) == "F" || string(tag) == "P")
}

func isStream(name []byte) bool { return string(name) == "stdout" || string(name) == "stderr" }
