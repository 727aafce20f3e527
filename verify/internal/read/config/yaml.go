package config

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/govverify/govverify/verify/internal/read/jsonscan"
)

const (
	// maxSize limits the file's text, and the JSON that its aliases expand to.
	maxSize = 8 << 20
	// maxDepth limits the nesting of lists, mappings and aliases.
	maxDepth = 32
)

// parseYAML returns the root of the text's one document, or nil if that is empty.
func (c *Config) parseYAML(text []byte) (*yaml.Node, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var first, second yaml.Node
	err := decoder.Decode(&first)
	if errors.Is(err, io.EOF) {
		return nil, nil
	}
	if err != nil {
		return nil, c.syntaxError(err, text)
	}
	err = decoder.Decode(&second)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, c.syntaxError(err, text)
	}
	if err == nil && !isNull(second.Content[0]) {
		return nil, c.errorAt(second.Line, "a second document begins here, and only one is read")
	}
	if isNull(first.Content[0]) {
		return nil, nil
	}
	return first.Content[0], nil
}

func isNull(node *yaml.Node) bool { return node.Tag == "!!null" }

// yamlErrorPrefix matches what the YAML library puts before the cause, and captures the line.
var yamlErrorPrefix = regexp.MustCompile(`^yaml: (?:unmarshal errors:\s+)?(?:line (\d+): )?`)

// syntaxError restates an error of the YAML library as "file:line: cause".
func (c *Config) syntaxError(err error, text []byte) error {
	unquoted := unquotedExpression(text)
	if unquoted > 0 {
		return c.errorAt(unquoted, "YAML cannot read this line; "+quoteAdvice)
	}
	message := err.Error()
	line := "1"
	match := yamlErrorPrefix.FindStringSubmatch(message)
	if match != nil {
		message = strings.TrimPrefix(message, match[0])
		line = cmp.Or(match[1], line)
	}
	return fmt.Errorf("%s:%s: %s", c.path, line, message)
}

// appendJSON appends a node as JSON. A date, and a key such as 1 or true, stay the
// text that was written.
func (c *Config) appendJSON(out []byte, node *yaml.Node, depth int) ([]byte, error) {
	if depth > maxDepth || len(out) > maxSize {
		return nil, c.errorAt(node.Line, "the aliases nest too deeply")
	}
	switch node.Kind {
	case yaml.AliasNode:
		return c.appendJSON(out, node.Alias, depth+1)
	case yaml.SequenceNode:
		return c.appendSequence(out, node, depth)
	case yaml.MappingNode:
		return c.appendMapping(out, node, depth)
	}
	return appendScalar(out, node), nil
}

func appendScalar(out []byte, node *yaml.Node) []byte {
	value := node.Value
	switch node.Tag {
	case "!!null":
		return append(out, "null"...)
	case "!!bool":
		value = strings.ToLower(value)
		fallthrough
	case "!!int", "!!float":
		// A number that JSON cannot write, such as 0x10, stays text.
		if json.Valid([]byte(value)) {
			return append(out, value...)
		}
	}
	return jsonscan.AppendString(out, value)
}

func (c *Config) appendSequence(out []byte, node *yaml.Node, depth int) (_ []byte, err error) {
	out = append(out, '[')
	for _, item := range node.Content {
		out, err = c.appendJSON(out, item, depth+1)
		if err != nil {
			return nil, err
		}
		out = append(out, ',')
	}
	return append(bytes.TrimSuffix(out, []byte(",")), ']'), nil
}

// emptiableSections may be null, as they are when every entry is commented out.
var emptiableSections = []string{"owners", "waivers", "sources", "rules"}

func (c *Config) appendMapping(out []byte, node *yaml.Node, depth int) (_ []byte, err error) {
	out = append(out, '{')
	seen := map[string]bool{}
	for pair := range slices.Chunk(node.Content, 2) {
		key := pair[0].Value
		value := pair[1]
		if seen[key] {
			return nil, c.errorAt(pair[0].Line, fmt.Sprintf("the key %q is given twice", key))
		}
		seen[key] = true
		if depth == 0 && isNull(value) && slices.Contains(emptiableSections, key) {
			continue
		}
		// Some fingerprints look like numbers.
		if key == "fingerprint" && value.Kind == yaml.ScalarNode {
			value.Tag = "!!str"
		}
		out = jsonscan.AppendString(out, key)
		out = append(out, ':')
		out, err = c.appendJSON(out, value, depth+1)
		if err != nil {
			return nil, err
		}
		out = append(out, ',')
	}
	return append(bytes.TrimSuffix(out, []byte(",")), '}'), nil
}
