package secret

import "bytes"

// headerValues returns the whole text of each value of a header, spaces included.
func headerValues(text []byte, at, after int) []span {
	var whole []span
	for _, v := range valuesOf(text, span{nameStart(text, at), after}) {
		if !isAny(text, v.span.start-1, `"'`) {
			v.span.end = wordEnd(text, v.span.start, " -_.~+/=;,%:|")
		}
		whole = append(whole, v.span)
	}
	return whole
}

var (
	// schemeAndToken takes a token, with or without a scheme before it.
	schemeAndToken = lazyPattern(`^(?:([A-Za-z][\w-]{1,23}) +)?(?:\w+=\\*"?)?([\w.~+/:-]{12,}=*)(?:$|[\s\\"',;])`)
	// signatureParameter is the secret part of the Digest, OAuth 1 and AWS schemes.
	signatureParameter = lazyPattern(`(?i)(?:signature|response|oauth_token)=\\*"?([\w.~+/%-]{16,}=*)`)
)

// authorization matches the credential of any scheme but Bearer and Basic,
// which have families of their own because they also stand without a header.
func authorization(text []byte, at, after int) []span {
	var found []span
	for _, v := range headerValues(text, at, after) {
		parameters := signatureParameter().FindAllSubmatchIndex(v.of(text), -1)
		for _, parameter := range parameters {
			found = append(found, span{v.start + parameter[2], v.start + parameter[3]})
		}
		match := schemeAndToken().FindSubmatchIndex(v.of(text))
		if match == nil || parameters != nil {
			continue
		}
		token := span{v.start + match[4], v.start + match[5]}
		// Without a scheme, a UUID is more likely the ID of an approval.
		isID := match[2] < 0 && uuid().Match(token.of(text))
		if isKey(token.of(text), false) && !isHarmless(token.of(text)) && !isID {
			found = append(found, token)
		}
	}
	return found
}

var (
	uuid = lazyPattern(`(?i)^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	// cookie takes a name and a value: from a header, from an object, or from a pair as HAR writes it.
	cookie = lazyPattern(`([\w.-]+)(?:=|` + colonPattern + quotePattern + `|` + quotePattern + `,` + blankPattern +
		quotePattern + `value` + colonPattern + quotePattern + `)([\w.~+/%:|=-]{12,})`)
	sessionName = lazyPattern(`(?i)sess|sid|auth|token|jwt|remember|login|secret|key`)
	// harmlessName knows a cookie's attributes, and the cookies of analytics and preferences.
	harmlessName = lazyPattern(`(?i)^(?:name|domain|path|expires|comment|_[a-z].*|ajs_.*|.*(?:consent|pref|track).*)$`)
)

// cookies matches each cookie that could stand for a session.
func cookies(text []byte, at, after int) []span {
	after = skipAny(text, after, "s")
	places := headerValues(text, at, after)
	if len(places) == 1 && isAny(text, places[0].start, "[{") {
		places[0].end = closingBracket(text, places[0].start)
	}
	var found []span
	for _, place := range places {
		for _, match := range cookie().FindAllSubmatchIndex(place.of(text), -1) {
			name := place.of(text)[match[2]:match[3]]
			value := span{place.start + match[4], place.start + match[5]}
			isSession := sessionName().Match(name) ||
				!harmlessName().Match(name) && value.end-value.start >= 20 && !uuid().Match(value.of(text))
			if isSession && isKey(value.of(text), true) && !isHarmless(value.of(text)) {
				found = append(found, value)
			}
		}
	}
	return found
}

// closingBracket returns the end of a list or an object that has none of its own kind inside.
func closingBracket(text []byte, start int) int {
	closing := "}"
	if text[start] == '[' {
		closing = "]"
	}
	inside, _, _ := bytes.Cut(text[start:min(len(text), start+maxToken)], []byte(closing))
	return start + len(inside)
}
