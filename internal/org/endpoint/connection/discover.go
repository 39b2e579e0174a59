package connection

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/openapi"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/login"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/record"
)

// Discover asks the endpoint for its tools. If that fails, the error is worded for the
// user, and becomes the endpoint's last failure. Storing the tools is the caller's job.
func (c *Conn) Discover(ctx context.Context) (*openapi.API, error) {
	found, err := c.discover(ctx)
	if err == nil {
		return found, nil
	}
	problem := asFault(err)
	if _, isEndpointsFault := errors.AsType[*fault.Error](problem); !isEndpointsFault {
		return nil, err
	}
	failure := record.Failure{In: endpoint.Discovering, Err: problem, OfServer: c.isOfServer(err)}
	return nil, cmp.Or(c.noteFailedDiscovery(ctx, failedStage(err), failure), problem)
}

// DiscoverUnsaved is Discover for a definition that is not stored yet. It uses a connection
// of its own, and notes no failure. If the tools cannot be discovered, stage says where
// that failed; it is empty for a fault of the definition or the document.
func (p *Pool) DiscoverUnsaved(ctx context.Context, r record.Record, store login.Store) (found *openapi.API, stage tool.Stage, err error) {
	c := p.newConn(r, store)
	defer p.closing.Go(c.close)
	found, err = c.discover(ctx)
	return found, failedStage(err), asFault(err)
}

// discover returns the endpoint's tools, filtered and redacted. Its error is a
// *tool.StageError, a *fault.Error about the definition, or else Toolroom's own.
func (c *Conn) discover(ctx context.Context) (found *openapi.API, err error) {
	found = new(openapi.API)
	switch c.record.Kind {
	case endpoint.HTTP:
		found, err = c.importSpec(ctx)
	case endpoint.Platform:
		found.Catalog, err = c.pool.Platform.Discover(ctx, c.record.Auth.Secret)
	default:
		found.Catalog, err = c.session(c.record.URL).Discover(ctx)
	}
	if err != nil {
		return nil, c.redactDiscoveryError(err)
	}
	c.record.FilterTools(&found.Catalog)
	c.redactDiscovery(found)
	return found, nil
}

// failedStage returns the stage of a *tool.StageError, and "" for any other error.
func failedStage(err error) tool.Stage {
	if failed, ok := errors.AsType[*tool.StageError](err); ok {
		return failed.Stage
	}
	return ""
}

// asFault turns a *tool.StageError into a fault that the API can show. It returns any
// other error as it is.
func asFault(err error) error {
	if failed, ok := errors.AsType[*tool.StageError](err); ok {
		return fault.New(fault.KindUpstream, "the %s stage failed: %v", strings.ReplaceAll(string(failed.Stage), "_", "-"), failed)
	}
	return err
}
