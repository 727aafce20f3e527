package witness

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"syscall"
)

// Streams are the standard streams of a witness.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// ServeFake is a fake that speaks MCP on its streams, until the input or the context ends.
func ServeFake(ctx context.Context, streams Streams, options Options) error {
	f := newFake(options)
	options.ClearArguments = true
	l, err := openLog(options, f.opening())
	if err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- f.serveLines(streams, &recorder{log: l}) }()
	select {
	case err = <-ended:
	case <-ctx.Done():
		// A read cannot be interrupted, but the closed log refuses whatever it brings.
	}
	// A client that has stopped listening is done, as is one whose input has ended.
	if errors.Is(err, io.EOF) || errors.Is(err, syscall.EPIPE) {
		err = nil
	}
	return errors.Join(err, l.close())
}

// serveLines answers each line until a read or a write fails, and returns that error.
func (f *fake) serveLines(streams Streams, r *recorder) error {
	lines := newLineReader(streams.In, r.options.maxBody())
	for {
		line, isWhole, err := lines.next()
		if len(line) == 0 {
			return err
		}
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		var template call
		if !isWhole {
			template.refusal = r.options.tooLarge()
		}
		p := parsePacket(line)
		_, err = r.recordLine(p, isWhole, template)
		var answer reply
		switch {
		case err != nil:
			answer = refuse(p, http.StatusServiceUnavailable, codeInternal, unrecorded)
		case !isWhole:
			answer = refuse(p, http.StatusRequestEntityTooLarge, codeInvalidRequest, template.refusal)
		default:
			answer = f.reply(p, nil)
		}
		if _, err := streams.Out.Write(answer.line()); err != nil {
			return err
		}
		if !isWhole {
			if err := lines.copyRest(io.Discard); err != nil {
				return err
			}
		}
	}
}

// recordLine puts the calls of a line on record. A line that is too long to be read whole
// counts as one, unless its beginning shows it to be something else.
func (r *recorder) recordLine(p packet, isWhole bool, template call) ([]awaited, error) {
	if isWhole || !p.mayHideCall() {
		return r.recordPacket(p, template)
	}
	template.defect = "it is too long to be read whole"
	_, err := r.record(template, "")
	return nil, err
}

// A lineReader reads lines with their endings, in bounded memory.
type lineReader struct {
	reader *bufio.Reader
	limit  int
}

func newLineReader(r io.Reader, limit int) *lineReader {
	return &lineReader{reader: bufio.NewReaderSize(r, min(64<<10, limit)), limit: limit}
}

// next returns a line or, past the limit, its beginning. The line is empty only at the end of the input.
func (l *lineReader) next() (line []byte, isWhole bool, err error) {
	for len(line) <= l.limit {
		piece, err := l.reader.ReadSlice('\n')
		line = append(line, piece...)
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, true, err
		}
	}
	return line, false, nil
}

// copyRest copies what next has left of a line.
func (l *lineReader) copyRest(w io.Writer) error {
	for {
		piece, err := l.reader.ReadSlice('\n')
		if _, err := w.Write(piece); err != nil {
			return err
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
}
