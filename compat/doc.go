// Package compat holds Toolroom to what its releases have promised. It has only tests.
//
// Each folder of testdata is the baseline of one release: its API, its commands, samples
// of its files, and data that it wrote. See docs/reference/compatibility.md.
package compat
