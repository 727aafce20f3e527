package witness

import (
	"bytes"
	"encoding/json"
	"net/http"
	"strings"
)

// A backend deals with a request whose calls are on record: it is a fake or a proxy.
type backend interface {
	serve(w http.ResponseWriter, q request, requests []awaited)
}

// handle puts a request's calls on record before the backend sees them.
func (s *Server) handle(w http.ResponseWriter, r *http.Request) {
	r.Context().Value(connectionKey{}).(*connection).isRecorded.Store(true)
	q := readRequest(r, s.recorder.options)
	requests, err := s.record(q)
	switch {
	case err != nil:
		turnAway(w, q, http.StatusServiceUnavailable, unrecorded)
	case q.refusal != "":
		turnAway(w, q, q.status, q.refusal)
	default:
		s.backend.serve(w, q, requests)
	}
}

func (s *Server) record(q request) ([]awaited, error) {
	_, isRelay := s.backend.(*proxy)
	if q.isCall(isRelay) {
		done, err := s.recorder.record(q.plainCall(), "")
		return []awaited{{call: done}}, err
	}
	if !q.isMCP {
		return nil, nil
	}
	return s.recorder.recordPacket(q.packet, call{header: q.http.Header, refusal: q.refusal})
}

// turnAway gives the cause in the form that the caller reads.
func turnAway(w http.ResponseWriter, q request, status int, cause string) {
	if !q.isMCP {
		// Marshal cannot fail on a string.
		text, _ := json.Marshal(cause)
		sendJSON(w, status, []byte(`{"error":`+string(text)+"}\n"))
		return
	}
	code := codeInvalidRequest
	if status >= http.StatusInternalServerError {
		code = codeInternal
	}
	refuse(q.packet, status, code, cause).send(w)
}

func (f *fake) serve(w http.ResponseWriter, q request, _ []awaited) {
	switch {
	case !q.isMCP && q.tool == "" || strings.HasPrefix(q.http.URL.Path, "/.well-known/"):
		turnAway(w, q, http.StatusNotFound, "this is a govverify witness; POST to /tools/NAME, or speak MCP at /mcp")
	case q.isMCP && q.http.Method != http.MethodPost:
		// A fake has no stream to offer, and no session to end.
		w.Header().Set("Allow", http.MethodPost)
		w.WriteHeader(http.StatusMethodNotAllowed)
	case q.isMCP:
		f.reply(q.packet, q.http.Header).send(w)
	case len(bytes.TrimSpace(q.body)) > 0 && !json.Valid(q.body):
		turnAway(w, q, http.StatusBadRequest, "the body is not JSON")
	default:
		sendJSON(w, http.StatusOK, f.answer(q.tool))
	}
}
