package secret

import "testing"

func FuzzScreenAgreesWithMask(f *testing.F) {
	f.Add("41111111-1111-1111-4111-111111111111")
	f.Add(`{"password":"hunter2-Xq81zz"}`)
	f.Add(`{"card":4111111111111111}`)
	f.Add("AKIA" + "Q3ZJ7M2XW9LT4B6N")
	f.Add("say known-value-77")
	var known Known
	known.Add([]byte("known-value-77"))
	f.Fuzz(func(t *testing.T, text string) {
		for _, k := range []*Known{nil, &known} {
			screen := k.NewScreen()
			if screen.IsClean([]byte(text)) != (screen.Mask(text) == text) {
				t.Errorf("the screen is wrong about %q, which is masked as %q", text, screen.Mask(text))
			}
		}
	})
}
