package secret

import "bytes"

// commandWords returns the words that follow a program's name, as a shell or a
// JSON list of arguments would give them, up to the end of the command.
func commandWords(text []byte, after int) []span {
	const most = 32
	var words []span
	i := after
	if text[after-1] != ' ' {
		i = wordEnd(text, after, ".") // The name may go on, as in mysqldump or curl.exe.
	}
	isList := isAny(text, skipAny(text, i, `\"'`), ",") && isAny(text, i, `\"'`)
	for len(words) < most {
		if isList {
			i = skipAny(text, i, `\"'`)
			if !isAny(text, i, ",") {
				break
			}
			i++
		}
		i = skipAny(text, i, " \t")
		word := readValue(text, i)
		// A bare double quote straight after a word ends the string that holds the command.
		if word.isQuoted && !isList && text[i-1] != ' ' && isAny(text, word.span.start-1, `"`) {
			break
		}
		i = word.span.end
		if !word.isQuoted {
			word.span.end = wordEnd(text, word.span.start, "-_.~+/=!@#$%^*?:,{}[]<>")
			i = word.span.end
		} else if !isList {
			i = min(len(text), skipAny(text, i, `\`)+1)
		}
		if word.span.end == word.span.start || isList && isKeyOfObject(text, word) {
			break
		}
		words = append(words, word.span)
	}
	return words
}

// optionValue returns the value of the first of these options, be it attached or the next word.
func optionValue(text []byte, after int, names ...string) (value span, isAttached bool) {
	words := commandWords(text, after)
	for i, word := range words {
		for _, name := range names {
			rest, found := bytes.CutPrefix(word.of(text), []byte(name))
			switch {
			case !found:
			case len(rest) > 0 && (len(name) == 2 || rest[0] == '='):
				return span{skipAny(text, word.start+len(name), "="), word.end}, true
			case len(rest) == 0 && i+1 < len(words):
				return words[i+1], words[i+1].start == word.end+1 && text[word.end] == '\''
			}
		}
	}
	return span{}, false
}

// option matches a password that a program takes after one of these options.
func option(names ...string) matcher {
	return func(text []byte, _, after int) []span {
		value, _ := optionValue(text, after, names...)
		return asCommandPassword(text, value)
	}
}

// attachedOption is for MySQL's -p, which asks for the password unless it is attached.
func attachedOption(name string) matcher {
	return func(text []byte, _, after int) []span {
		value, isAttached := optionValue(text, after, name)
		if !isAttached {
			return nil
		}
		return asCommandPassword(text, value)
	}
}

// userOption matches the password of curl's user:password.
func userOption(text []byte, _, after int) []span {
	value, _ := optionValue(text, after, "-u", "--user", "--proxy-user")
	user, _, hasPassword := bytes.Cut(value.of(text), []byte(":"))
	if !hasPassword {
		return nil
	}
	return asCommandPassword(text, span{value.start + len(user) + 1, value.end})
}

// ports knows what docker run --name mongo -p 27017:27017 publishes.
var ports = lazyPattern(`^(?:[\d.]+:)?(?:\d{2,5}:)?\d{2,5}(?:/\w+)?$`)

func asCommandPassword(text []byte, value span) []span {
	password := value.of(text)
	if len(password) < 4 || password[0] == '-' || isHarmless(password) || ports().Match(password) {
		return nil
	}
	return []span{value}
}
