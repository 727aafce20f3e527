package secret

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// The samples are put together here, so that no scanner finds one in this file.
const noise = "q7Zr2mXv9TbK4wLd8NcY3hPf6JsA1gUe5RiO"

const (
	awsID     = "AKIA" + "Q7ZR2MXV9TBK4WLD"
	someUUID  = "123e4567-e89b-12d3-a456-426614174000"
	hexDigits = "9f86d081884c7d659a2feaa0c55ad015"
)

var credentials = []struct{ before, value, after string }{
	{"key ", "sk-" + noise, " used"},
	{`line\n`, "sk-ant-api03-" + noise, ""},
	{"", "sk_live_" + noise, ""},
	{"", "ghp_" + noise, ""},
	{"", "github_pat_" + noise, `"`},
	{"", "glpat-" + noise[:20], ""},
	{"", "xoxb" + "-1234567890-" + noise, ""},
	{`{"AccessKeyId":"` + awsID + `","SecretAccessKey":"`, noise + "/abc", `"}`},
	{awsID + ",", noise + "+abc", ""},
	{"", "AIza" + noise[:35], ""},
	{"", "hf_" + noise, ""},
	{"", "eyJ" + noise + ".eyJ" + noise + "." + noise, ""},
	{`"`, "-----BEGIN RSA " + `PRIVATE KEY-----\n` + noise + `\n`, `-----END RSA`},
	{"Authorization: Bearer ", noise, " -> 200"},
	{"authorization: bearer ", "abc123def456", ""},
	{"Authorization: Basic ", "dXNlcjpwYXNzd29yZA==", ""},
	{"postgres://app:", "s3cr!t", "@db.example.test/x"},
	{`redis:\/\/:`, "tiger", `@cache`},
	{`{"password": "`, "hunter2", `"}`},
	{`{"password": "`, `a\"b c9`, `"}`},
	{`{\"db_password\":\"`, "opensesame", `\"}`},
	{"Server=x;Password=", "Tr0ub4dor", ";"},
	{`{"client_secret":"`, noise, `"}`},
	{"AWS_SECRET_ACCESS_KEY=", noise + "/abc", "\n"},
	{`"X-Api-Key": "`, "9f86d081884c7d659a2feaa0c55ad015", `"`},
	{"/cb?access_token=", noise, "&state=1"},
	{`{"token": "`, noise, `"}`},
	{`{"client_secret": "`, someUUID, `"}`},
	{`{"apiKey": "`, hexDigits + hexDigits, `"}`},
	{`{"SecretString": "`, noise, `"}`},
	{`{"privateKey": "`, noise, `"}`},
	{`<db><password>`, "opensesame", `</password>`},
	{`['api_key' => '`, noise, `']`},
	{"Uid=app;Pwd=", "Tr0ub4dor", ";"},
	{"export DB_PASS=", "hunter22", " && run"},
	{`{"smtpPass":"`, "opensesame", `"}`},
	{`{"ssh_passphrase":"`, "opensesame", `"}`},
	{"PGPASS=", "hunter22", ""},
	{"ADMIN_PW=", "hunter22", ""},
	{"GRAFANA_PASS: ", "Tr0ub4dor", ""},
	{`{"shop_pwd": "`, "Tr0ub4dor", `"}`},
	{`{"user": "ada", "pass": "`, "Tr0ub4dor", `"}`},
	{`{"name": "DB_PASS", "value": "`, "opensesame", `"}`},

	{`[{"name": "X-Api-Key", "value": "`, noise, `"}]`},
	{"{\n  \"name\": \"DB_PASSWORD\",\n  \"value\": \"", "opensesame", "\"\n}"},
	{`[{"value":"`, noise, `","name":"x-api-key"}]`},
	{`{\"Name\":\"password\",\"Type\":\"text\",\"Value\":\"`, "opensesame", `\"}`},
	{`{"key":"db.password","value":{"stringValue":"`, "opensesame", `"}}`},
	{`{"key":"http.header.x-api-key","value":{"arrayValue":{"values":[{"stringValue":"`, noise, `"}]}}}`},
	{`{"X-Api-Key": ["`, noise, `"]}`},
	{`{"X-Api-Key": ["none", "`, noise, `"]}`},
	{`[["accept","*/*"],["x-api-key","`, noise, `"]]`},
	{`[('X-Auth-Token', '`, noise, `')]`},

	{`{"Cookie": "theme=dark; session=`, noise, `; lang=en"}`},
	{"Set-Cookie: sid=", someUUID, "; Path=/; HttpOnly"},
	{`{"cookie": ["a=`, noise, `"]}`},
	{`{"cookies": {"lang": "en", "JSESSIONID": "`, hexDigits, `"}}`},
	{`{"cookies": [{"name": "sid", "value": "`, noise, `", "path": "/"}]}`},
	{`{"name": "Cookie", "value": "sid=`, noise, `"}`},
	{"Authorization: Token ", hexDigits, ""},
	{"Authorization: Bearer ", someUUID, ""},
	{`{"authorization": "`, noise, `"}`},
	{`{"Proxy-Authorization": ["Negotiate `, noise + "==", `"]}`},
	{`{"name": "Authorization", "value": "SSWS `, noise, `"}`},
	{`"Authorization": "Digest username=\"ada\", response=\"`, hexDigits, `\""`},
	{"Authorization: AWS4-HMAC-SHA256 Credential=" + awsID + "/20260101/s3, Signature=", hexDigits, ""},

	{"psql --password ", "hunter22", " db"},
	{`run --api-key '`, noise, `'`},
	{"gh --token ", noise, ""},
	{`["tool", "--password", "`, "opensesame", `"]`},
	{`"mysqldump -u root -p`, "opensesame", ` db"`},
	{`mysql -uroot -p'`, "open sesame", `' db`},
	{`["mysql","-u","root","-p`, "opensesame", `"]`},
	{"sshpass -p ", "opensesame", " ssh host"},
	{"docker login -u ada -p ", "opensesame", " registry.example.test"},
	{"redis-cli -h cache -a ", "opensesame", " ping"},
	{`curl -s -H \"Accept: */*\" -u ada:`, "opensesame", " https://example.test"},
}

var lookAlikes = []string{
	`{"bypass": "Rule42Applies", "compass": "North2East"}`, "BYPASS=Rule42Applies", `{"pass": 48, "min_pass": "0.95"}`,
	`{"first_pass": "complete", "last_pass": "2026-03-02T09:30:00Z"}`, "--- PASS: TestX509Chain (0.01s)",
	`{"db_pass": "failed", "user_pass": "0.95"}`, `{"boarding_pass": "BA2490-12A"}`, `{"passed": "Rule42Applies"}`,
	`{"pwd": "C:\\Users\\Ada1815"}`, "OLDPWD=/Users/Ada1815", "DB_PASS=$SECRET", `["pass", "fail"]`,
	"alice@example.com", "/secret-a", `{"path": "/secret-a", "secret": "/secret-b"}`,
	"sha256:" + strings.Repeat("ab12", 16), "123e4567-e89b-12d3-a456-426614174000",
	`{"accessKeyId": "` + awsID + `", "commit": "` + hexDigits + `01234567"}`, `{"access_key": "` + awsID + `"}`,
	`{"SecretAccessKey": "` + noise[:30] + `EXAMPLEKEY"}`, `{"api_key": "sha256:` + hexDigits + `"}`,
	`{"api_key_id": "` + someUUID + `"}`, `{"hashed_api_key": "` + hexDigits + `"}`, `{"key": "` + noise + `"}`,
	`{"secret_id": "` + someUUID + `"}`, `{"idempotencyKey": "` + someUUID + `"}`,
	`{"required": ["password", "username"]}`, `{"password": ["too_short"]}`, `{"password": {"minLength": 8}}`,
	`{"tool": "reset_password", "value": "requested"}`, `{"name": "password", "type": "string"}`,
	`[{"name": "password"}, {"name": "user", "value": "ada lovelace 1815"}]`,
	`{"tool": "get_secret", "` + hexDigits + `": 1}`, `{"tool": "get_secret", "request_id": "` + someUUID + `"}`,
	`{"Cookie": "theme=dark; _ga=GA1.2.1234567890.1234567890"}`, `{"cookie": "session=[redacted]"}`,
	`{"cookies": [], "trace": "` + noise + `"}`, `{"authorization": "granted by policy-2026-03"}`,
	`{"authorization": "` + someUUID + `"}`, `{"authorization_id": "` + noise + `"}`,
	"psql --password --host db1234", "docker login --password-stdin registry1.example.test",
	"mysql -u root -p shop2026",
	`mysql -p$MYSQL_PASSWORD`, "docker run --name mongo -p 27017:27017", "curl -u ada https://example.test",
	`{"command": "mysql", "note": "-perhaps"}`, "PWD=/home/ada2", "mysql db; mkdir -pv out",
	"task-" + noise, "sk-learn-compatible-estimator-wrapper", "Bearer [redacted]", "Bearer ***", "Bearer <token>",
	"Bearer sk-ab12...", "the bearer authentication scheme", "basic functionality", "ghp_" + strings.Repeat("x", 36),
	`{"password": "********"}`, `{"password": null}`, `{"password": "${DB_PASSWORD}"}`, `{"password": ""}`,
	`password = os.environ["DB_PASSWORD1"]`, `{"password": "must not be empty"}`, `{"tool": "reset_password", "n": 1}`,
	`{"secret": "prod-db-2024"}`, `{"next_page_token": "` + noise + `"}`, `{"cache_key": "` + noise + `"}`,
	`{"input_tokens": 123456789012345678}`, "https://example.test:8443/a@b", "ssh://git@example.test/repo",
	"https://user:***@example.test", "-----BEGIN PUBLIC KEY-----", "ASIAN MARKETS", "eyJ" + noise,
}

func TestCredentialsAreMaskedAtEveryAlignment(t *testing.T) {
credentials:
	for _, c := range credentials {
		for pad := range 2 * stride {
			for _, tail := range []string{"", "\n" + strings.Repeat(" ", 40)} {
				before, after := strings.Repeat(" ", pad)+c.before, c.after+tail
				if got, want := Mask(before+c.value+after), before+Placeholder+after; got != want {
					t.Errorf("got %q, want %q", got, want)
					continue credentials
				}
			}
		}
	}
}

func TestLookAlikesRaiseNothing(t *testing.T) {
	for _, text := range lookAlikes {
		if hits := Find([]byte(text)); len(hits) > 0 {
			t.Errorf("%s: found %s", text, hits[0].Kind)
		}
	}
}

func FuzzFilterMissesNothing(f *testing.F) {
	for _, c := range credentials {
		f.Add([]byte("some text first " + c.before + c.value + c.after + " and some text after it"))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var want []Hit
		for at := range text {
			for i := range families {
				before := len(want)
				want = families[i].try(want, text, at)
				if len(want) > before && (!MayBegin(text, at, at+1) || !MayBegin(text, at/2, at+1)) {
					t.Fatalf("MayBegin misses the anchor at %d", at)
				}
			}
		}
		if got := Find(text); !slices.Equal(got, merge(want)) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func BenchmarkFind(b *testing.B) {
	const line = `{"timestamp":"2026-01-01T00:00:%02d.123Z","request_id":"%x","tenant":"acme","actor_uid":"user-%d",` +
		`"tool":"read_file","decision":"allow","reason_code":"policy_allow","arguments_hash":"sha256:%x"}` + "\n"
	var text []byte
	for i := range 2000 {
		sum := sha256.Sum256(fmt.Append(nil, i))
		text = fmt.Appendf(text, line, i%60, sum[16:], i, sum)
	}
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Find(text)
	}
}
