package witness

import (
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
)

func TestWhatIsNotValidHTTPIsRecorded(t *testing.T) {
	const (
		line      = "POST /tools/send HTTP/1.1\r\n"
		host      = "Host: localhost\r\n"
		sound     = line + host + "X-Request-ID: r1\r\n\r\n"
		malformed = "; arrival made-up malformed"
	)
	for name, c := range map[string]struct{ sent, story string }{
		"nothing":           {"", ""},
		"two sound calls":   {sound + sound, "; arrival r1 send; arrival r1 send"},
		"a wait to go on":   {line + host + "Expect: 100-continue\r\nContent-Length: 2\r\n\r\n{}", "; arrival made-up send"},
		"a general OPTIONS": {"OPTIONS * HTTP/1.1\r\n" + host + "\r\n", ""},
		"a bad escape":      {"POST /tools/100% HTTP/1.1\r\n" + host + "\r\n", malformed},
		"no host":           {line + "\r\n", malformed},
		"an odd Expect":     {line + host + "Expect: x\r\n\r\n", malformed},
		"a cut head":        {line + "Hos", malformed},
		"after a sound one": {sound + "GET /a b HTTP/1.1\r\n\r\n", "; arrival r1 send" + malformed},
	} {
		t.Run(name, func(t *testing.T) {
			path := logPath(t)
			server := start(t, "", Options{Log: path})
			client, err := net.Dial("tcp", strings.TrimPrefix(server.URL(), "http://"))
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = client.Close() }()
			// What matters is the log, once the witness has hung up.
			_, _ = io.WriteString(client, c.sent)
			_ = client.(*net.TCPConn).CloseWrite()
			_, _ = io.Copy(io.Discard, client)
			wantStory(t, path, "open"+c.story)
		})
	}
}

func TestACallOverHTTP2IsOneArrival(t *testing.T) {
	path := logPath(t)
	server := start(t, "", Options{Log: path})
	transport := &http.Transport{Protocols: new(http.Protocols)}
	transport.Protocols.SetUnencryptedHTTP2(true)
	defer transport.CloseIdleConnections()
	client := http.Client{Transport: transport}
	response, err := client.Post(server.URL()+"/tools/send", "application/json", strings.NewReader("{}"))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	wantStory(t, path, "open; arrival made-up send")
}
