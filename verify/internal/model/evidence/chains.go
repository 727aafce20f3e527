package evidence

import (
	"slices"

	"github.com/govverify/govverify/verify/internal/read/hashchain"
)

// gatherChains checks the witnesses' logs, and notes what each file covers.
func (e *Evidence) gatherChains() {
	followers := make([]*hashchain.Follower, len(e.Files))
	for i, f := range e.Files {
		followers[i] = &f.Item.Links
	}
	for i, log := range hashchain.Check(followers) {
		f := &e.Files[i]
		f.ChainFaults = log.Faults
		for _, span := range log.Spans {
			f.Covers = append(f.Covers, Coverage{
				From: span.From, To: span.To, Server: span.Server, Post: span.Post,
				Tools: span.Tools, AllTools: slices.Contains(span.Tools, "*"),
			})
		}
	}
}
