package secret

// maxToken bounds how far one match looks, which keeps a scan linear.
const maxToken = 8 << 10

// A span is a place in a text.
type span struct{ start, end int }

func (s span) of(text []byte) []byte { return text[s.start:s.end] }

// A matcher is given the place of an anchor, text[at:after], and returns the
// places of the credentials that it leads to.
type matcher func(text []byte, at, after int) []span

// A family is one kind of credential. Its anchor has at least three bytes, and
// is in lower case if anyCase is set.
type family struct {
	anchor  string
	anyCase bool
	kind    string
	match   matcher
}

// families lists what Find knows. A waiver's fingerprint depends on the kind, so
// its words must stay. Of two kinds that begin at one place, the first in the
// alphabet is reported.
var families = []family{
	{"sk-", false, "an API key", token(20)},
	{"sk_live_", false, "a Stripe key", token(16)},
	{"sk_test_", false, "a Stripe key", token(16)},
	{"rk_live_", false, "a Stripe key", token(16)},
	{"whsec_", false, "a webhook secret", token(20)},
	{"ghp_", false, "a GitHub token", token(20)},
	{"gho_", false, "a GitHub token", token(20)},
	{"ghu_", false, "a GitHub token", token(20)},
	{"ghs_", false, "a GitHub token", token(20)},
	{"ghr_", false, "a GitHub token", token(20)},
	{"github_pat_", false, "a GitHub token", token(20)},
	{"glpat-", false, "a GitLab token", token(20)},
	{"xox", false, "a Slack token", slackToken},
	{"xapp-", false, "a Slack token", token(20)},
	{"hooks.slack.com/services/", false, "a Slack webhook", opaque(30)},
	{"AKIA", false, "an AWS access key", awsSecret},
	{"ASIA", false, "an AWS access key", awsSecret},
	{"AIza", false, "a Google API key", token(30)},
	{"ya29.", false, "a Google access token", token(20)},
	{"npm_", false, "an npm token", token(30)},
	{"pypi-", false, "a PyPI token", token(50)},
	{"hf_", false, "a Hugging Face token", token(30)},
	{"gsk_", false, "an API key", token(30)},
	{"xai-", false, "an API key", token(40)},
	{"hvs.", false, "a Vault token", token(20)},
	{"SG.", false, "a SendGrid key", dotted(2, 16)},
	{"eyJ", false, "a JSON Web Token", dotted(3, 4)},
	{"PRIVATE KEY", false, "a private key", privateKey},
	{"bearer ", true, "a bearer token", opaque(8)},
	{"basic ", true, "a basic-auth header", basicAuth},
	{"://", false, "a password in a URL", urlPassword},
	{`:\/\/`, false, "a password in a URL", urlPassword},
	{"pass", true, "a password", password},
	{"_pw", true, "a password", func(text []byte, at, after int) []span { return shortPassword(text, at+1, after) }},
	{"pwd", true, "a password", shortPassword},
	{"secret", true, "a secret in a field", endingIn("", "string", "value", "_value").field(isKey)},
	{"credential", true, "a secret in a field", endingIn("", "s").field(isKey)},
	{"key", true, "a secret in a field", beginningWith(
		"api", "secret", "access", "private", "signing", "master", "subscription", "auth",
	).field(isKey)},
	{"token", true, "a secret in a field", beginningWith(
		"", "access", "refresh", "auth", "api", "session", "bearer", "bot", "security", "private", "secret",
		"github", "gitlab", "slack", "vault",
	).field(isKey)},
	{"rization", true, "the credential of an Authorization header", authorization},
	{"cookie", true, "the value of a session cookie", cookies},
	{"mysql", false, commandPassword, attachedOption("-p")},
	{"mariadb", false, commandPassword, attachedOption("-p")},
	{"sshpass", false, commandPassword, option("-p")},
	{"mongo", false, commandPassword, option("-p")},
	{" login ", false, commandPassword, option("-p")},
	{"redis-cli", false, commandPassword, option("-a", "--pass")},
	{"curl", false, commandPassword, userOption},
}

const commandPassword = "the password of a command line"
