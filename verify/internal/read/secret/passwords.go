package secret

import "bytes"

var (
	fullPassword = endingIn("word", "wd", "phrase").field(isPassword)
	// ownedPassword knows the words after which pass, pwd and pw can mean nothing else.
	ownedPassword = beginningWith(
		"db", "database", "sql", "pg", "postgres", "mongo", "redis", "rabbit", "mq", "ldap", "bind", "smtp", "imap",
		"mail", "ftp", "ssh", "vpn", "proxy", "user", "admin", "root", "sudo", "become", "store", "key", ";",
	).field(func(value []byte, isQuoted bool) bool { return isPassword(value, isQuoted) && !isOutcome(value) })
	possiblePassword = field(isMixed)

	outcome = lazyPattern(`(?i)^(pass(ed)?|fail(ed)?|skipped|pending|done|\d{0,3}[.,]\d+%?)$`)
)

// password matches what is given for a name in which "pass" stands for a password.
func password(text []byte, at, after int) []span {
	switch {
	case isAny(text, after, "wWpP"):
		return fullPassword(text, at, after)
	case after < len(text) && isLetter(text[after]):
		return nil
	}
	return shortPassword(text, at, after)
}

// shortPassword matches a name that ends in pass, pwd or pw. Those have other meanings, as in
// first_pass, so the rest of the name, or else the value, must show that a password is meant.
func shortPassword(text []byte, at, after int) []span {
	if !isAny(text, after, `\"':= >`) {
		return nil
	}
	found := ownedPassword(text, at, after)
	beginsWord := at == 0 || !isLetter(text[at-1]) || isLower(text[at-1]) && !isLower(text[at])
	// A test's report has lines such as "PASS: TestX509".
	isVerdict := bytes.HasPrefix(text[at:], []byte("PASS:")) && !isAny(text, at-1, "_")
	if found != nil || !beginsWord || isVerdict {
		return found
	}
	return possiblePassword(text, at, after)
}

// isOutcome knows how a check may have ended, and its score.
func isOutcome(value []byte) bool { return outcome().Match(value) }

// isMixed takes one word with small letters, capitals and digits, which is no path.
func isMixed(value []byte, _ bool) bool {
	hasBothCases := !bytes.Equal(value, bytes.ToLower(value)) && !bytes.Equal(value, bytes.ToUpper(value))
	return len(value) >= 8 && hasBothCases && hasDigit(value) && !bytes.ContainsAny(value, ` \/:([{<`)
}
