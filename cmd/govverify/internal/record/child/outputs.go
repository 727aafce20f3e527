package child

import (
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

// quiet is how long the output is waited for after the program has ended. A
// daemon that the program started may hold the pipe open for good.
const quiet = time.Second

// outputs copies what a program writes. The copying of os/exec would either wait
// for a daemon for good, or cut off a caller that reads slowly.
type outputs struct {
	readers, writers []*os.File
	copying          sync.WaitGroup
	hasEnded         atomic.Bool
}

// to returns the file by which a program writes to w.
func (o *outputs) to(w io.Writer) (*os.File, error) {
	file, ok := w.(*os.File)
	if ok {
		return file, nil
	}
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	o.readers = append(o.readers, reader)
	o.writers = append(o.writers, writer)
	o.copying.Go(func() { o.copy(w, reader) })
	return writer, nil
}

// copy closes the pipe when w fails, so that the program learns that nobody listens.
func (o *outputs) copy(w io.Writer, pipe *os.File) {
	defer pipe.Close()
	buffer := make([]byte, 64<<10)
	for {
		if o.hasEnded.Load() {
			limitWait(pipe)
		}
		size, err := pipe.Read(buffer)
		if err != nil {
			return
		}
		if _, err := w.Write(buffer[:size]); err != nil {
			return
		}
	}
}

// await reports whether every pipe was read to its end before a signal came.
func (o *outputs) await(signals <-chan os.Signal) bool {
	for _, writer := range o.writers {
		writer.Close()
	}
	copied := make(chan struct{})
	go func() {
		o.copying.Wait()
		close(copied)
	}()
	select {
	case <-copied:
		return true
	case <-signals:
		return false
	}
}

func (o *outputs) finish() {
	o.hasEnded.Store(true)
	for i, reader := range o.readers {
		o.writers[i].Close()
		limitWait(reader)
	}
	o.copying.Wait()
}

func limitWait(pipe *os.File) {
	// A pipe on Windows has no deadline, and is read to its end.
	_ = pipe.SetReadDeadline(time.Now().Add(quiet))
}
