// Package bench measures Toolroom. Each speed target is a ratio to a baseline
// that is measured in the same run, so that it means the same on any machine.
package bench
