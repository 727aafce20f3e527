package reach

import (
	"slices"

	"github.com/govverify/govverify/verify/internal/explain/bounded"
	"github.com/govverify/govverify/verify/internal/explain/ledger"
)

// versionKeys are those under which a record may give the version of the program that wrote it.
var versionKeys = []string{
	"system_version", "service.version", "service_version", "app.version", "app_version", "gateway_version", "version",
}

// isVersion reports whether a trait is the system's version. An arrival's would be that of the tool.
func (t trait) isVersion() bool {
	return t.field.origin != ofArrival && slices.Contains(versionKeys, t.field.name)
}

// Versions returns the first few versions of the system that the sampled calls give. No visitor may be running.
func (g *Gatherer) Versions() []string {
	versions := bounded.NewNames(ledger.MaxNames)
	var traits []trait
	for _, call := range slices.Concat(g.allowed.snapshots(), g.denied.snapshots()) {
		traits = call.traitsInto(traits)
		for _, t := range traits {
			if t.isVersion() {
				versions.Add(t.value)
			}
		}
	}
	return versions.Sorted()
}
