package witness

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"strings"
)

// A lineWatcher is written a stream in any pieces, and hands on each line that is not past the limit.
type lineWatcher struct {
	limit int
	see   func(line []byte)

	partial   []byte
	isTooLong bool
}

func (w *lineWatcher) write(piece []byte) {
	for len(piece) > 0 {
		line, rest, isWhole := bytes.Cut(piece, []byte("\n"))
		piece = rest
		w.isTooLong = w.isTooLong || len(w.partial)+len(line) > w.limit
		if !w.isTooLong {
			w.partial = append(w.partial, line...)
		}
		if !isWhole {
			return
		}
		if !w.isTooLong {
			w.see(bytes.TrimSuffix(w.partial, []byte("\r")))
		}
		w.partial = nil
		w.isTooLong = false
	}
}

// A watchedBody shows the bytes of a response to a watcher before its reader gets them.
type watchedBody struct {
	io.ReadCloser
	write func(piece []byte)
	// end is called once, when the body has been read whole. It may be nil.
	end func()
}

func (b *watchedBody) Read(buffer []byte) (int, error) {
	size, err := b.ReadCloser.Read(buffer)
	b.write(buffer[:size])
	if err == io.EOF && b.end != nil {
		b.end()
		b.end = nil
	}
	return size, err
}

// watchBody hands on the JSON of a response: the whole body, or the data of each server-sent event.
func watchBody(response *http.Response, limit int, see func(text []byte)) io.ReadCloser {
	var text []byte
	keep := func(piece []byte) {
		text = append(text, piece[:min(len(piece), limit-len(text))]...)
	}
	if !strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		isPacked := response.Header.Get("Content-Encoding") == "gzip"
		return &watchedBody{ReadCloser: response.Body, write: keep, end: func() {
			if isPacked {
				text = unpack(text, limit)
			}
			see(text)
		}}
	}
	lines := &lineWatcher{limit: limit, see: func(line []byte) {
		data, isData := bytes.CutPrefix(line, []byte("data:"))
		switch {
		case isData:
			keep(data)
		case len(line) == 0:
			see(text)
			text = nil
		}
	}}
	return &watchedBody{ReadCloser: response.Body, write: lines.write}
}

// unpack returns as much of a gzip body as can be read.
func unpack(packed []byte, limit int) []byte {
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil
	}
	text, _ := io.ReadAll(io.LimitReader(reader, int64(limit)))
	return text
}
