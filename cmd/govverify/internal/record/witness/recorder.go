package witness

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/govverify/govverify/cmd/govverify/internal/record/chain"
	"github.com/govverify/govverify/internal/ownlog"
)

// A recorder puts calls on record, and follows those that a server asks to have sent again.
type recorder struct {
	*log
	// expected holds the calls that may come again, by what they will look like.
	expected memo[[sha256.Size]byte, expectation]
}

// An expectation is a call that its server has asked to have sent again.
type expectation struct {
	requestID string
	// refusedTerms, unless it is empty, is the terms on which the server turned the call away.
	refusedTerms string
}

// termsOf sums up the headers in which an MCP request names its session, its revision and its routing.
func termsOf(header http.Header) string {
	terms := maps.Clone(header)
	maps.DeleteFunc(terms, func(name string, _ []string) bool { return !strings.HasPrefix(name, "Mcp-") })
	return chain.Digest(fmt.Append(nil, terms))
}

// A recorded is a call as the log has it.
type recorded struct {
	requestID string
	// likeness is a digest of the tool, the arguments and the ID that the caller sent.
	likeness [sha256.Size]byte
	// state is the requestState that the call came with.
	state string
}

// again is what the call looks like when it comes again with a server's requestState.
func (r recorded) again(state string) [sha256.Size]byte {
	return sha256.Sum256(append(r.likeness[:], state...))
}

// record writes a call as an arrival or, once for each time that its server asked for that, as a continuation.
func (r *recorder) record(c call, state string) (recorded, error) {
	arrival := c.arrival(r.options.ClearArguments)
	done := recorded{likeness: likeness(arrival), state: state}
	if c.defect == "" && c.refusal == "" {
		expected, isExpected := r.expected.take(done.again(state))
		if isExpected && expected.refusedTerms != termsOf(c.header) {
			done.requestID = expected.requestID
			return done, r.resume(done.requestID)
		}
	}
	var err error
	done.requestID, err = r.arrive(arrival)
	return done, err
}

func likeness(arrival ownlog.Record) [sha256.Size]byte {
	if arrival.IDFrom == ownlog.MadeUp {
		arrival.RequestID = ""
	}
	return sha256.Sum256(fmt.Appendf(nil, "%q %q %q %s %s",
		arrival.RequestID, arrival.Session, arrival.Tool, arrival.ArgumentsHash, arrival.Arguments))
}

// An awaited is a request whose response a relay wants to see.
type awaited struct {
	key    string
	isList bool
	call   recorded
}

// recordPacket puts a packet's calls on record. The template gives the header, and any refusal.
func (r *recorder) recordPacket(p packet, template call) ([]awaited, error) {
	var requests []awaited
	for _, m := range p.messages {
		switch m.method {
		case methodList:
			requests = append(requests, awaited{key: m.key(), isList: true})
		case methodCall:
			c := p.call(m, template.header)
			c.refusal = template.refusal
			state := m.params.Get("requestState").Str
			done, err := r.record(c, state)
			if err != nil {
				return nil, err
			}
			requests = append(requests, awaited{key: m.key(), call: done})
		}
	}
	return requests, nil
}

// observe learns from the result of a request, before the client sees it.
func (r *recorder) observe(request awaited, result gjson.Result) {
	if !request.isList {
		if result.Get("resultType").Str == "input_required" {
			state := result.Get("requestState").Str
			r.expected.put(request.call.again(state), expectation{requestID: request.call.requestID})
		}
		return
	}
	var tools []string
	for _, name := range result.Get("tools.#.name").Array() {
		if name.Str != "" {
			tools = append(tools, clip(name.Str))
		}
	}
	r.list(tools)
}
