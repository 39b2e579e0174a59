// Package rig tests what Toolroom promises about faults: that no accepted run is
// lost, no finished step is repeated, and no write is sent twice unless a person
// has approved it.
//
// Its tests run real processes on Linux, and know them only by their public API
// and by what they ask of the rig's own model and backend. See docs/operating/faults.md.
//
// A rig starts the processes and the services that they call: a scripted model and a backend.
// Clients submit orders, each of which is one run of that script. A fault kills or freezes a
// process, or breaks its database or its requests. The ledger records every request that the
// services get and every result that the API shows, and fails the test when a promise is broken.
package rig
