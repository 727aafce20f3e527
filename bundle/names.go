package bundle

import (
	"path"
	"regexp"
	"strings"
)

// The names that have a meaning in a bundle.
const (
	sumsName        = "SHA256SUMS"
	signatureName   = sumsName + ".sig"
	manifestName    = "govverify-manifest.json"
	pinName         = "agentgovbench.commit"
	scenariosName   = "scenario-files.txt"
	environmentName = "environment.txt"
)

// isClutter knows what Finder and git leave in a folder.
func isClutter(name string) bool {
	base := path.Base(name)
	return base == ".DS_Store" || strings.HasPrefix(base, "._") ||
		strings.Contains("/"+name, "/__MACOSX/") || strings.Contains("/"+name, "/.git/")
}

// gitObject matches what git and its LFS store under a digest.
var gitObject = regexp.MustCompile(`(?:^|/)\.git/(?:.*/)?objects/.*[0-9a-f]{38}[^/]*$`)

// IsGitObject reports whether a file is of a repository's history, which is packed and may be very large.
func IsGitObject(name string) bool { return gitObject.MatchString(name) }

func isMetadata(name string) bool {
	for _, want := range []string{signatureName, manifestName, pinName, scenariosName, environmentName} {
		if isNamed(name, want) {
			return true
		}
	}
	return isSums(name)
}

// isSums knows a checksum file, and the .asc or .gpg that gpg makes of one.
func isSums(name string) bool {
	name = strings.TrimSuffix(strings.TrimSuffix(name, ".asc"), ".gpg")
	return isNamed(name, sumsName) || isNamed(name, "sha256sum") || isNamed(name, "checksums.sha256")
}

// isNamed allows for another letter case, and for the .txt that Notepad adds.
func isNamed(name, want string) bool {
	base := path.Base(name)
	return strings.EqualFold(base, want) || strings.EqualFold(base, want+".txt")
}

// logName knows the name of a log, rotated or compressed.
var logName = regexp.MustCompile(`(?i)\.(?:jsonl|ndjson|log)(?:[.-][\d_T-]+)?(?:\.(?:gz|zst|bz2))?$`)
