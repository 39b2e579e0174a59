//go:build !linux || !(amd64 || arm64)

package local

import (
	"context"
	"fmt"
	"io"
	"runtime"

	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode"
)

// Main has nothing to do on this system.
func Main() {}

// A Sandbox cannot be had on this system.
type Sandbox struct {
	runcode.Sandbox
	io.Closer
}

// Open returns a *runcode.UnavailableError.
func Open(context.Context, Options) (*Sandbox, error) {
	return nil, &runcode.UnavailableError{
		Reason: fmt.Sprintf("the local sandbox needs Linux on amd64 or arm64, and this is %s on %s", runtime.GOOS, runtime.GOARCH),
		Remedy: useE2B,
	}
}
