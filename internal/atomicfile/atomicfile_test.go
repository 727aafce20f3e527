package atomicfile

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOneFileThatCannotBeWrittenLeavesAllAsTheyWere(t *testing.T) {
	folder := t.TempDir()
	first := filepath.Join(folder, "first")
	if err := Write(File{Name: first, Text: []byte("old"), Mode: 0o600}); err != nil {
		t.Fatal(err)
	}
	err := Write(File{Name: first, Text: []byte("new")}, File{Name: filepath.Join(first, "below"), Mode: 0o600})
	text, _ := os.ReadFile(first)
	left, _ := os.ReadDir(folder)
	if err == nil || string(text) != "old" || len(left) != 1 {
		t.Errorf("got %v, the text %q and the files %v", err, text, left)
	}
}
