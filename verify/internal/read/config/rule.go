package config

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/read/spelling"
)

// A Rule is one of a team's own, as it is written. Package team compiles it.
type Rule struct {
	ID       string           `json:"id"`
	Severity finding.Severity `json:"severity"`
	Message  string           `json:"message"`
	Why      string           `json:"why"`
	Fix      string           `json:"fix"`
	// When and Require are nil if they are not given.
	When    *string `json:"when"`
	Require *string `json:"require"`
	Limit   *Limit  `json:"limit"`
}

// A Limit is the most calls that may agree in some fields, within any window of one length.
type Limit struct {
	Per    []string `json:"per"`
	Max    float64  `json:"max"` // The schema asks for a whole number, which may be written 6e1.
	Window string   `json:"window"`
}

var (
	ruleKeys       = []string{"id", "severity", "message", "why", "fix", "when", "require", "limit"}
	limitKeys      = []string{"per", "max", "window"}
	expressionKeys = []string{"when", "require"}
)

// keyHint suggests a key of a rule or a limit, if a path ends in one that they do not have.
func keyHint(path []string) string {
	var known []string
	switch {
	case len(path) == 3 && path[0] == "rules":
		known = ruleKeys
	case len(path) == 4 && path[0] == "rules" && path[2] == "limit":
		known = limitKeys
	}
	if known == nil || slices.Contains(known, path[len(path)-1]) {
		return ""
	}
	return spelling.Choices(path[len(path)-1], known)
}

const quoteAdvice = "put the expression in single quotes"

// readExpressions makes each rule's expressions text, so that "require: false" needs no
// quotes. It refuses one that begins with !, which YAML would drop from it in silence.
func (c *Config) readExpressions(text []byte) error {
	list := valueOf(c.root, "rules")
	if list == nil || list.Kind != yaml.SequenceNode {
		return nil
	}
	lines := strings.Split(string(text), "\n")
	var errs []error
	for _, rule := range list.Content {
		for _, key := range expressionKeys {
			node := valueOf(rule, key)
			if node == nil || node.Kind != yaml.ScalarNode {
				continue
			}
			if beginsWithTag(lines, node) {
				errs = append(errs, c.errorAt(node.Line, fmt.Sprintf("%s: to YAML a leading ! is a tag; %s", key, quoteAdvice)))
			}
			node.Tag = "!!str"
		}
	}
	return errors.Join(errs...)
}

// beginsWithTag looks at the text, since the YAML library keeps no trace of a lone !.
func beginsWithTag(lines []string, node *yaml.Node) bool {
	if node.Style&yaml.TaggedStyle != 0 {
		return true
	}
	if node.Line > len(lines) {
		return false
	}
	column := 0
	for _, r := range lines[node.Line-1] {
		column++
		if column == node.Column {
			return r == '!'
		}
	}
	return false
}

// valueOf returns the value of a mapping's key, or nil.
func valueOf(mapping *yaml.Node, key string) *yaml.Node {
	if mapping.Kind != yaml.MappingNode {
		return nil
	}
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].Value == key {
			return pair[1]
		}
	}
	return nil
}

// expressionLine matches a line that gives a rule an expression, and captures that.
var expressionLine = regexp.MustCompile(`^[\s-]*(?:when|require):\s+(\S.*)`)

// unquotedExpression returns the number of the first line whose expression is no text to YAML, or 0.
func unquotedExpression(text []byte) int {
	for i, line := range strings.Split(string(text), "\n") {
		match := expressionLine.FindStringSubmatch(line)
		if match != nil && yaml.Unmarshal([]byte("key: "+match[1]), new(yaml.Node)) != nil {
			return i + 1
		}
	}
	return 0
}
