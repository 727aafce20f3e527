package verify

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/secret"
	"github.com/tidwall/gjson"
)

// The sizes of a quote's parts, in bytes.
const (
	maxWholeQuote  = 400
	maxQuotedValue = 200
	// redactionLead is how much is shown before a masked secret, to tell where it stood.
	redactionLead = 40
)

// excerpt returns a record's text if it is short, and otherwise the fields that
// matter, under their native names. It masks before it cuts, since half a secret
// is no longer recognised.
func excerpt(r *model.Record, text []byte, mask func(string) string) string {
	masked := mask(string(text))
	if len(masked) <= maxWholeQuote {
		return masked
	}
	parts := nativeFields(r, mask)
	if len(r.ClearArguments) > 0 {
		parts = append(parts, "arguments="+shorten(mask(string(r.ClearArguments))))
	}
	if parts == nil {
		parts = []string{shorten(masked)}
	}
	const mostRedactions = 3
	pieces := strings.SplitN(masked, secret.Placeholder, mostRedactions+1)
	for _, before := range pieces[:len(pieces)-1] {
		lead := strings.ToValidUTF8(before[max(0, len(before)-redactionLead):], "") + secret.Placeholder
		tail := lead[max(0, len(lead)-2*len(secret.Placeholder)):]
		if !slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(part, tail) }) {
			parts = append(parts, "…"+lead)
		}
	}
	return fmt.Sprintf("%s (from %d bytes)", strings.Join(parts, " "), len(text))
}

// nativeFields lists the fields of a decision, a receipt or an arrival as name=value.
func nativeFields(r *model.Record, mask func(string) string) []string {
	if !r.Event.Role.IsLog() {
		return nil
	}
	native, _ := json.Marshal(normalise(r, finding.Location{})) // It holds only strings and flags.
	var fields []string
	for key, value := range gjson.ParseBytes(native).ForEach {
		// The timeline says these already.
		if slices.Contains([]string{"file", "line", "role", "producer", "scenario_id"}, key.Str) {
			continue
		}
		text := value.String()
		if text == "" || strings.ContainsAny(text, " =") {
			text = value.Raw
		}
		fields = append(fields, key.Str+"="+shorten(mask(text)))
	}
	return fields
}

func shorten(text string) string {
	if len(text) <= maxQuotedValue {
		return text
	}
	return strings.ToValidUTF8(text[:maxQuotedValue], "") + "…"
}
