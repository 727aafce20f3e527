package evidence

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/govverify/govverify/verify/internal/model"
)

// LogOf numbers the log that a record stands in. Two decision logs whose names
// differ by a number may be two layers. Any other two are rotated parts or replicas.
func (f *File) LogOf(role model.Role) int {
	if role == model.Decision {
		return f.Log
	}
	return f.Family
}

// IsNamedLike reports whether two files' own names have a word in common.
func (f *File) IsNamedLike(other *File) bool {
	words, others := strings.Fields(familyName(path.Base(f.Name))), strings.Fields(familyName(path.Base(other.Name)))
	isShared := func(word string) bool { return slices.Contains(others, word) }
	return slices.Equal(words, others) || slices.ContainsFunc(words, isShared)
}

// numberLogs gives each file the numbers of its log and its family.
func (e *Evidence) numberLogs() {
	logs, families := map[string]int{}, map[string]int{}
	var firstWith [model.LogRoles]*File
	for i := range e.Files {
		f := &e.Files[i]
		f.Log, f.Family = number(logs, logName(f.Name)), number(families, familyName(f.Name))
		for role := range model.Role(model.LogRoles) {
			if f.Tally.Records[role] == 0 {
				continue
			}
			if firstWith[role] == nil {
				firstWith[role] = f
			}
			e.HasParallelLogs = e.HasParallelLogs || firstWith[role].LogOf(role) != f.LogOf(role)
		}
	}
}

// number returns the number of a name, which is the next free one if the name is new.
func number(numbers map[string]int, name string) int {
	_, isKnown := numbers[name]
	if !isKnown {
		numbers[name] = len(numbers)
	}
	return numbers[name]
}

var (
	// rotationWords are what rotating, packing or exporting adds to a log's name.
	rotationWords = strings.Fields("log logs json jsonl ndjson txt csv tsv gz zst bz zip tar tgz old bak part")
	// rotationNumbers are a date with its time, a long counter, or a counter after a dot.
	rotationNumbers = regexp.MustCompile(`\d{4}[-_./:tz\d]*|\.\d+`)
)

// logName is a file's path without what rotation adds.
func logName(file string) string {
	name := rotationNumbers.ReplaceAllString(strings.ToLower(file), " ")
	return joinWords(strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }))
}

// familyName also leaves out the numbers and single letters that tell replicas apart.
func familyName(file string) string {
	words := strings.FieldsFunc(strings.ToLower(file), func(r rune) bool { return !unicode.IsLetter(r) })
	return joinWords(slices.DeleteFunc(words, func(word string) bool { return len(word) == 1 }))
}

func joinWords(words []string) string {
	words = slices.DeleteFunc(words, func(word string) bool { return slices.Contains(rotationWords, word) })
	// An archive repeats the name of the file that it holds.
	return strings.Join(slices.Compact(words), " ")
}
