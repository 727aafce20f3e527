package record

import "github.com/govverify/govverify/verify/internal/model"

// DecisionWord returns the native word for a decision's effect, and "" for Unknown.
func DecisionWord(e model.Effect) string {
	return [...]string{"", "allow", "deny", "hold", "no_objection"}[e]
}
