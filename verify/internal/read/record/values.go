package record

import (
	"bytes"
	"strings"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
)

// name returns a value as text; of an object, the member that names it.
func name(raw []byte) string {
	if jsonscan.IsEmpty(raw) {
		return ""
	}
	if raw[0] == '{' {
		inner := jsonscan.First(raw, "uid", "id", "sub", "name", "email")
		if inner != nil {
			raw = inner
		} else if jsonscan.First(raw, "type", "kind") == nil && bytes.Contains(raw, []byte("null")) || len(raw) == 2 {
			return "" // an anonymous subject
		}
	}
	return string(bytes.TrimSpace(jsonscan.Text(raw)))
}

// list reads an array, or a string such as "a b", "a,b" or "['a', 'b']".
func list(raw []byte) []string { return split(raw, ",;| ") }

func split(raw []byte, separators string) []string {
	raw = jsonscan.Embedded(raw)
	if raw == nil {
		return nil
	}
	items := []string{}
	if raw[0] == '[' {
		for _, element := range jsonscan.Elements(raw) {
			items = append(items, name(element))
		}
		return items
	}
	text := strings.ReplaceAll(strings.Trim(name(raw), "[]{}"), "->", ">")
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		item = strings.Trim(item, `'" `)
		if item != "" {
			items = append(items, item)
		}
	}
	return items
}

// delegation reads a chain of agents, a list of hops, or both.
func delegation(rawChain, rawHops []byte) (chain []string, hops []model.Hop) {
	hops = readHops(rawChain)
	if hops == nil {
		chain, hops = split(rawChain, ",;|>→"), readHops(rawHops)
	}
	if chain == nil && (hops != nil || string(rawHops) == "[]") {
		chain = []string{}
		for i, hop := range hops {
			if i == 0 {
				chain = append(chain, hop.From)
			}
			chain = append(chain, hop.To)
		}
	}
	return chain, hops
}

func readHops(raw []byte) (hops []model.Hop) {
	for _, element := range jsonscan.Elements(jsonscan.Embedded(raw)) {
		from, to := jsonscan.First(element, "from", "from_agent"), jsonscan.First(element, "to", "to_agent")
		if from == nil && to == nil {
			return nil
		}
		hops = append(hops, model.Hop{From: name(from), To: name(to), Scopes: list(jsonscan.First(element, "scopes", "delegated_scopes"))})
	}
	return hops
}
