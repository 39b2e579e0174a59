// Package rig tests what Toolroom promises about faults: that no accepted run is
// lost, no finished step is repeated, and no write is sent twice unless a person
// has approved it.
//
// Its tests run real processes on Linux, and know them only by their public API
// and by what they ask of the rig's own model and backend. See docs/operating/faults.md.
package rig
