package llmtest

import (
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
)

// The limits of Claude's cache.
const (
	maxBreakpoints = 4
	lookback       = 20 // the blocks, up to a breakpoint, at which a cached prefix may end
)

type cacheControl struct {
	Type string `json:"type"`
}

// A cacheBlock is a tool or a piece of a message, in the order in which Claude reads them.
type cacheBlock struct {
	content string // all of it but its mark
	mark    *cacheControl
}

func newCacheBlock(mark *cacheControl, content ...any) cacheBlock {
	encoded, _ := json.Marshal(content, json.Deterministic(true)) // it has just been decoded
	return cacheBlock{string(encoded), mark}
}

// SimulateCache makes the fake keep a cache as Claude does, and report what each request reads
// and writes. It applies to Anthropic's API, and to Claude behind Chat Completions.
//
// A request writes its prefix up to each breakpoint, and reads the longest that was written
// and that ends within 20 blocks before one. Nothing expires, and no prefix is too short.
func (s *Server) SimulateCache() *Server {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cache = map[string]bool{}
	return s
}

// useCache returns the request's input, and caches its prefixes. The caller holds mu.
// The request's tokens are shared out among its blocks by their size.
func (s *Server) useCache(req *Request) inputUsage {
	prefixes := make([]string, len(req.blocks)) // the digest of all up to each block
	sizes := make([]int, len(req.blocks))       // and its bytes
	prefix, size := req.Model, 0
	for i, b := range req.blocks {
		prefix, size = digest(prefix+b.content), size+len(b.content)
		prefixes[i], sizes[i] = prefix, size
	}
	read, marked := 0, 0
	var written []string
	for i, b := range req.blocks {
		if b.mark == nil {
			continue
		}
		for j := max(0, i+1-lookback); j <= i; j++ {
			if s.cache[prefixes[j]] {
				read = max(read, sizes[j])
				req.CachedBlocks = max(req.CachedBlocks, j+1)
			}
		}
		marked = sizes[i]
		written = append(written, prefixes[i])
	}
	for _, prefix := range written {
		s.cache[prefix] = true
	}
	cached := req.Tokens * read / size
	return inputUsage{total: req.Tokens, cached: cached, written: req.Tokens*marked/size - cached}
}

// countBreakpoints sets Blocks and Breakpoints, or says why the request's marks are refused.
func (r *Request) countBreakpoints() error {
	r.Blocks = len(r.blocks)
	for _, b := range r.blocks {
		switch {
		case b.mark == nil:
		case b.mark.Type != "ephemeral":
			return errors.New("cache_control.type: input should be 'ephemeral'")
		default:
			r.Breakpoints++
		}
	}
	if r.Breakpoints > maxBreakpoints {
		return fmt.Errorf("a maximum of %d blocks with cache_control may be provided; found %d", maxBreakpoints, r.Breakpoints)
	}
	return nil
}

func (r anthropicRequest) readCacheBlocks(req *Request) error {
	// The API has words of its own before the tools, which depend on how they may be added.
	req.blocks = []cacheBlock{newCacheBlock(nil, r.addsToolsLater())}
	for _, tool := range r.Tools {
		mark := tool.Cache
		tool.Cache = nil
		switch {
		case !tool.Deferred:
			req.blocks = append(req.blocks, newCacheBlock(mark, tool))
		case mark != nil:
			return errors.New("a tool with defer_loading cannot have cache_control")
		}
	}
	add := func(role string, content []anthropicBlock) error {
		for _, b := range content {
			mark := b.Cache
			b.Cache = nil
			if mark != nil && strings.HasSuffix(b.Type, "thinking") {
				return errors.New("thinking.cache_control: extra inputs are not permitted")
			}
			req.blocks = append(req.blocks, newCacheBlock(mark, role, b))
		}
		return nil
	}
	errs := []error{add("system", r.System)}
	// A change to or from a forced call loses the cache of the messages.
	req.blocks = append(req.blocks, newCacheBlock(nil, req.ToolChoice == "required", r.ToolChoice.Name))
	for _, m := range r.Messages {
		errs = append(errs, add(m.Role, m.Content))
	}
	return errors.Join(append(errs, req.countBreakpoints())...)
}

func (r chatRequest) readCacheBlocks(req *Request) error {
	for _, tool := range r.Tools {
		req.blocks = append(req.blocks, newCacheBlock(tool.Cache, tool.Function))
	}
	for _, m := range r.Messages {
		for _, part := range m.Content {
			mark := part.Cache
			part.Cache = nil
			if mark != nil && part.Text == "" {
				return errors.New("cache_control can be set only on text that is not empty")
			}
			req.blocks = append(req.blocks, newCacheBlock(mark, m.Role, m.ToolCallID, part))
		}
		for _, call := range m.ToolCalls {
			req.blocks = append(req.blocks, newCacheBlock(nil, call))
		}
	}
	if err := req.countBreakpoints(); err != nil || strings.Contains(r.Model, "claude") {
		return err
	}
	req.blocks = nil
	if req.Breakpoints > 0 {
		return errors.New("cache_control: extra inputs are not permitted")
	}
	return nil
}
