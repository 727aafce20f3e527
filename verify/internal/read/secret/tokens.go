package secret

import (
	"bytes"
	"encoding/base64"
	"slices"
)

// token matches a prefix that starts a word and is followed by random text.
func token(minLength int) matcher {
	return func(text []byte, at, after int) []span {
		if !startsWord(text, at) {
			return nil
		}
		end := wordEnd(text, after, "-_")
		tail := text[after:end]
		if len(tail) < minLength || !isRandom(tail) || isHarmless(tail) {
			return nil
		}
		return []span{{at, end}}
	}
}

func slackToken(text []byte, at, after int) []span {
	end := wordEnd(text, after, "-")
	tail := text[after:end]
	if len(tail) < 14 || tail[1] != '-' || !isDigit(tail[2]) || !startsWord(text, at) {
		return nil
	}
	return []span{{at, end}}
}

// dotted matches runs of base64url with dots between them.
func dotted(parts, minLength int) matcher {
	return func(text []byte, at, end int) []span {
		if !startsWord(text, at) {
			return nil
		}
		for part := range parts {
			if part > 0 {
				if end == len(text) || text[end] != '.' {
					return nil
				}
				end++
			}
			start := end
			end = wordEnd(text, start, "-_")
			if end-start < minLength {
				return nil
			}
		}
		return []span{{at, end}}
	}
}

// privateKey covers a PEM block from its header to its footer, or to the end
// of the string or line that holds it.
func privateKey(text []byte, at, after int) []span {
	from := max(0, at-len("-----BEGIN ENCRYPTED "))
	begin := bytes.Index(text[from:at], []byte("-----BEGIN "))
	if begin < 0 {
		return nil
	}
	body := text[after:min(len(text), after+maxToken)]
	body, _, _ = bytes.Cut(body, []byte(`"`))
	body, _, hasFooter := bytes.Cut(body, []byte("-----END"))
	if !hasFooter {
		body, _, _ = bytes.Cut(body, []byte("\n"))
	}
	return []span{{from + begin, after + len(body)}}
}

// opaque matches the token that follows a scheme, and not a word of prose.
func opaque(minLength int) matcher {
	return func(text []byte, _, after int) []span {
		end := wordEnd(text, after, "-_.~+/=")
		value := bytes.TrimRight(text[after:end], ".")
		elided := end-after-len(value) > 1 || end < len(text) && text[end] == '*'
		if len(value) < minLength || elided || isHarmless(value) || !isRandom(value) && !hasDigit(value) {
			return nil
		}
		return []span{{after, end}}
	}
}

func basicAuth(text []byte, _, after int) []span {
	end := wordEnd(text, after, "+/=")
	pair, err := base64.StdEncoding.DecodeString(string(text[after:end]))
	isText := !slices.ContainsFunc(pair, func(c byte) bool { return c < ' ' || c > '~' })
	if err != nil || !isText || len(pair) < 5 || bytes.IndexByte(pair, ':') < 1 {
		return nil
	}
	return []span{{after, end}}
}

func urlPassword(text []byte, _, after int) []span {
	authority := text[after:wordEnd(text, after, "-._~%!$&*+;=:@^{}<>[]")]
	at := bytes.LastIndexByte(authority, '@')
	colon := bytes.IndexByte(authority, ':')
	if colon < 0 || at <= colon+1 || isHarmless(authority[colon+1:at]) {
		return nil
	}
	return []span{{after + colon + 1, after + at}}
}

// awsSecret finds the secret half of an AWS key beside its ID, which alone is no secret.
func awsSecret(text []byte, at, after int) []span {
	const idLength, secretLength, reach = 20, 40, 120
	end := wordEnd(text, after, "")
	if end-at != idLength || !startsWord(text, at) || slices.ContainsFunc(text[at:end], isLower) {
		return nil
	}
	line, _, _ := bytes.Cut(text[end:min(len(text), end+reach)], []byte("\n"))
	for start := end; start < end+len(line); start++ {
		stop := wordEnd(text, start, "/+")
		word := text[start:stop]
		isMixedCase := slices.ContainsFunc(word, isLower) && !bytes.Equal(word, bytes.ToLower(word))
		if len(word) == secretLength && isMixedCase && isRandom(word) && !isHarmless(word) {
			return []span{{start, stop}}
		}
		start = stop
	}
	return nil
}
