// Package config reads the configuration: the release policy, a team's rules, and descriptions of logs.
//
// The file is YAML, which includes JSON. [Load] converts it to JSON, checks that against
// the schema "config", and then checks what a schema cannot. It reports every mistake
// with the file and the line, and a configuration with a mistake is never used in part.
package config

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/govverify/govverify/internal/decode"
	"github.com/govverify/govverify/schemas"
	"github.com/govverify/govverify/verify/internal/model"
)

// A Config is the file's content. The zero value is that of an empty file.
type Config struct {
	model.Config
	LinkWindow string            `json:"link_window"`
	Owners     map[string]string `json:"owners"`
	Sources    []*Source         `json:"sources"`
	Rules      []*Rule           `json:"rules"`

	// SHA256 is the digest of the file as it was saved.
	SHA256 string `json:"-"`

	path string
	// root is the parsed YAML, in which a mistake finds its line.
	root *yaml.Node
}

// Load reads a file.
func Load(path string) (*Config, error) {
	raw, err := os.ReadFile(path)
	if pathErr, ok := errors.AsType[*os.PathError](err); ok {
		return nil, fmt.Errorf("%s: %w", path, pathErr.Err)
	}
	sum := sha256.Sum256(raw)
	c := &Config{
		SHA256: hex.EncodeToString(sum[:]),
		Config: model.Config{Name: path[strings.LastIndexAny(path, `/\`)+1:]},
		path:   path,
	}
	text, err := decode.All(raw, maxSize)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	c.root, err = c.parseYAML(text)
	if err != nil {
		return nil, err
	}
	if c.root == nil {
		return c, nil
	}
	if err := c.readExpressions(text); err != nil {
		return nil, err
	}
	asJSON, err := c.appendJSON(nil, c.root, 0)
	if err != nil {
		return nil, err
	}
	if err := c.checkSchema(asJSON); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(asJSON, c); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return c, errors.Join(c.checkWaivers(), c.compileSources())
}

func (c *Config) checkSchema(asJSON []byte) error {
	violations, err := schemas.Validate("config", asJSON)
	var errs []error
	for _, v := range violations {
		errs = append(errs, c.Errorf(v.Path, "%s%s", v, keyHint(v.Path)))
	}
	return errors.Join(append(errs, err)...)
}

// Errorf describes a mistake at a path of keys and indexes.
func (c *Config) Errorf(path []string, format string, args ...any) error {
	return c.errorAt(c.line(path), fmt.Sprintf(format, args...))
}

func (c *Config) errorAt(line int, message string) error {
	return fmt.Errorf("%s:%d: %s", c.path, line, message)
}

// line returns the line of the last step of a path that the file has.
func (c *Config) line(path []string) int {
	node := c.root
	line := node.Line
	for _, step := range path {
		switch node.Kind {
		case yaml.SequenceNode:
			i, err := strconv.Atoi(step)
			if err == nil && i < len(node.Content) {
				node = node.Content[i]
				line = node.Line
			}
		case yaml.MappingNode:
			for pair := range slices.Chunk(node.Content, 2) {
				if pair[0].Value == step {
					node = pair[1]
					line = pair[0].Line
				}
			}
		}
	}
	return line
}
