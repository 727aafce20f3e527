package explain

import (
	"reflect"
	"strings"

	"github.com/govverify/govverify/verify/internal/read/secret"
)

// MaxText is the length to which a text in a report is cut.
const MaxText = 2000

// Sanitise is the one door by which a model leaves the library. It masks and
// bounds every string, so that no new field can forget to, and makes every
// list that is always written an empty one in place of null.
func Sanitise[T any](model *T) { NewSanitiser(secret.Mask).Clean(model) }

// A Sanitiser does the work of Sanitise for any number of models.
type Sanitiser struct {
	mask func(string) string
	// cleaned remembers the short texts that recur in every finding.
	cleaned map[string]string
}

// NewSanitiser returns one that hides credentials with mask.
func NewSanitiser(mask func(string) string) Sanitiser { return Sanitiser{mask, map[string]string{}} }

// Clean sanitises the model that a pointer points to.
func (s Sanitiser) Clean(model any) { s.walk(reflect.ValueOf(model), false) }

func (s Sanitiser) walk(v reflect.Value, optional bool) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(s.cleanText(v.String()))
	case reflect.Pointer:
		if !v.IsNil() {
			s.walk(v.Elem(), false)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			field := v.Field(i)
			isNilList := field.Kind() == reflect.Slice && field.IsNil()
			s.walk(field, isNilList && strings.HasSuffix(v.Type().Field(i).Tag.Get("json"), ",omitzero"))
		}
	case reflect.Slice:
		if v.IsNil() && !optional {
			v.Set(reflect.MakeSlice(v.Type(), 0, 0))
		}
		for i := range v.Len() {
			s.walk(v.Index(i), false)
		}
	default:
	}
}

func (s Sanitiser) cleanText(text string) string {
	clean, known := s.cleaned[text]
	if known {
		return clean
	}
	clean = s.mask(text)
	if len(clean) > MaxText {
		clean = strings.ToValidUTF8(clean[:MaxText], "") + "…"
	}
	clean = strings.ToValidUTF8(clean, "\ufffd")
	if len(s.cleaned) < 10_000 && len(text) < 200 {
		s.cleaned[text] = clean
	}
	return clean
}
