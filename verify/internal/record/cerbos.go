package record

import "github.com/govverify/govverify/verify/internal/jsonscan"

const cerbosKey = "cerbos_action"

// flattenCerbos rewrites a check as one flat object for each action decided.
// Inputs and outputs pair up by position.
func (p *Parser) flattenCerbos(entry object, check []byte) (found bool) {
	var inputs [][]byte
	for _, input := range jsonscan.Elements(member(check, "inputs")) {
		inputs = append(inputs, input)
	}
	i := 0
	for _, output := range jsonscan.Elements(member(check, "outputs")) {
		var input []byte
		if i < len(inputs) {
			input = inputs[i]
		}
		i++
		id, actions := member(output, "requestId"), member(output, "actions")
		if id == nil {
			id = member(input, "requestId")
		}
		for _, action := range jsonscan.Members(actions) {
			var flat flatObject
			flat.add([]byte(`"`+cerbosKey+`"`), actions[action.KeyStart-1:action.KeyEnd+1])
			flat.add([]byte(`"timestamp"`), entry.get("timestamp"))
			flat.add([]byte(`"requestId"`), id)
			flat.add([]byte(`"principal"`), member(member(input, "principal"), "id"))
			flat.add([]byte(`"effect"`), member(action.Value(actions), "effect"))
			flat.add([]byte(`"policy"`), member(action.Value(actions), "policy"))
			p.inner(flat.close())
			found = true
		}
	}
	return found
}
