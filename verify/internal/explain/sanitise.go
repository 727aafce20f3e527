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
func Sanitise[T any](model *T) { SanitiseWith(Sanitiser{}, model) }

// SanitiseWith is Sanitise for one of many models that share their texts.
func SanitiseWith[T any](s Sanitiser, model *T) {
	textCleaner{mask: secret.Mask, cleaned: s}.walk(reflect.ValueOf(model), false)
}

// SanitiseKnowing is Sanitise, and also masks the known credentials where nothing says what they are.
func SanitiseKnowing[T any](known *secret.Known, model *T) {
	textCleaner{mask: known.Masker(), cleaned: Sanitiser{}}.walk(reflect.ValueOf(model), false)
}

// A Sanitiser remembers the short texts that recur in every finding.
type Sanitiser map[string]string

type textCleaner struct {
	mask    func(string) string
	cleaned Sanitiser
}

func (s textCleaner) walk(v reflect.Value, optional bool) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(s.clean(v.String()))
	case reflect.Pointer:
		if !v.IsNil() {
			s.walk(v.Elem(), false)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			field := v.Field(i)
			s.walk(
				field,
				field.Kind() == reflect.Slice && field.IsNil() && strings.HasSuffix(v.Type().Field(i).Tag.Get("json"), ",omitzero"),
			)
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

func (s textCleaner) clean(text string) string {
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
