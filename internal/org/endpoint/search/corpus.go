package search

import (
	"github.com/toolroom-dev/toolroom/internal/core/tool/toolsearch"
)

// A corpus is some tools of one org, ready to be searched.
type corpus struct {
	orgID string
	index *toolsearch.Index
	found []Found // for a project's tools, what a search shows of each
	bytes int
}

func newCorpus(orgID string, tools []toolsearch.Tool, found []Found) *corpus {
	c := &corpus{orgID: orgID, index: toolsearch.NewIndex(tools), found: found}
	c.bytes = c.index.Size()
	for _, f := range found {
		c.bytes += len(f.Name) + len(f.Description)
	}
	return c
}

// size estimates the memory that the corpus holds, in bytes.
func (c *corpus) size() int { return c.bytes }
