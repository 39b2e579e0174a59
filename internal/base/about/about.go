// Package about owns what a build of Toolroom says of itself: its version, and the
// licences of the Go code that is linked into it.
package about

import (
	"runtime/debug"
	"strings"
	"sync"
)

// Version returns this build's version, such as 1.2.0.
func Version() string { return version() }

// UserAgent returns the value of the User-Agent header in the requests that this build sends.
func UserAgent() string { return userAgent() }

var (
	userAgent = sync.OnceValue(func() string { return "Toolroom/" + Version() })
	version   = sync.OnceValue(func() string {
		info, ok := debug.ReadBuildInfo()
		if !ok {
			return unversioned
		}
		return VersionOf(info)
	})
)

// unversioned is the version of a build on which Go has stamped none.
const unversioned = "devel"

// VersionOf returns the version that Go has stamped on a build: a tag without its v,
// or else one that names the commit, with +dirty if files had changed since. A build
// that saw no commit, as with go run, is "devel".
func VersionOf(info *debug.BuildInfo) string {
	if number, stamped := strings.CutPrefix(info.Main.Version, "v"); stamped {
		return number
	}
	return unversioned
}
