// Package doctest tests the manual. It takes each example from the Markdown itself and tries it on
// the real program, and checks each link, path, command, flag, route and variable that a page names.
//
// The words after a fence's language, which readers do not see, say what a block is.
// CONTRIBUTING.md lists them. A block that is nothing known fails the test.
package doctest
