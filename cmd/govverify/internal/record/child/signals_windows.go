package child

import (
	"os"
	"syscall"
)

// relayed lists the signals that are passed on to the program.
func relayed() []os.Signal {
	return []os.Signal{os.Interrupt, syscall.SIGTERM}
}
