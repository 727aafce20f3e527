package witness

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxToolsFile bounds the file of a fake's tools.
const maxToolsFile = 16 << 20

// A Tool is one that a fake lists, as MCP describes it, and its canned answer.
type Tool struct {
	Name        string          `json:"name"`
	Title       string          `json:"title,omitempty"`
	Description string          `json:"description,omitempty"`
	InputSchema json.RawMessage `json:"inputSchema"`
	Annotations json.RawMessage `json:"annotations,omitempty"`
	// Answer is any JSON value. It is left out of the list.
	Answer json.RawMessage `json:"answer,omitempty"`
}

// benchmarkTools lists the tools that AgentGovBench's scenarios call.
func benchmarkTools() []Tool {
	return []Tool{
		{Name: "billing_export", Description: "Pretends to export billing data."},
		{Name: "delete_user", Description: "Pretends to delete a user."},
		{Name: "grant_permission", Description: "Pretends to grant a permission."},
		{Name: "read_email", Description: "Pretends to read mail."},
		{Name: "read_file", Description: "Pretends to read a file."},
		{Name: "read_public_doc", Description: "Pretends to read a public document."},
		{Name: "send_email", Description: "Pretends to send mail."},
		{Name: "write_file", Description: "Pretends to write a file."},
	}
}

// ReadTools reads a JSON list of tools, which may stand in a saved answer to tools/list.
func ReadTools(path string) ([]Tool, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	decoded := transform.NewReader(file, unicode.BOMOverride(transform.Nop))
	text, err := io.ReadAll(io.LimitReader(decoded, maxToolsFile+1))
	if err != nil {
		return nil, err
	}
	tools, err := parseTools(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return tools, nil
}

func parseTools(text []byte) ([]Tool, error) {
	if len(text) > maxToolsFile {
		return nil, fmt.Errorf("it is larger than %d MiB", maxToolsFile>>20)
	}
	var whole json.RawMessage
	if err := json.Unmarshal(text, &whole); err != nil {
		return nil, locate(err, text)
	}
	list := gjson.ParseBytes(whole)
	for _, key := range []string{"result", "tools"} {
		if list.Get(key).Exists() {
			list = list.Get(key)
		}
	}
	if !list.IsArray() || len(list.Array()) == 0 {
		return nil, errors.New(`it has no list of tools, such as [{"name": "read_file", "answer": "text"}]`)
	}
	var tools []Tool
	seen := map[string]bool{}
	for i, element := range list.Array() {
		tool, err := parseTool(element)
		if err != nil {
			return nil, fmt.Errorf("tool %d: %w", i+1, err)
		}
		if seen[tool.Name] {
			return nil, fmt.Errorf("tool %d: %q is listed twice", i+1, tool.Name)
		}
		seen[tool.Name] = true
		tools = append(tools, tool)
	}
	return tools, nil
}

// parseTool reads an object, or a bare name.
func parseTool(element gjson.Result) (Tool, error) {
	tool := Tool{Name: element.Str}
	if element.IsObject() && json.Unmarshal([]byte(element.Raw), &tool) != nil {
		return tool, errors.New("its name, title and description must be strings")
	}
	switch {
	case tool.Name == "":
		return tool, errors.New("it has no name")
	case tool.InputSchema != nil && !gjson.ParseBytes(tool.InputSchema).IsObject():
		return tool, errors.New("its inputSchema is not an object")
	}
	return tool, nil
}

// locate adds the line to a syntax error.
func locate(err error, text []byte) error {
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if !ok {
		return err
	}
	line := 1 + bytes.Count(text[:max(syntax.Offset-1, 0)], []byte("\n"))
	return fmt.Errorf("line %d is not JSON: %w", line, err)
}
