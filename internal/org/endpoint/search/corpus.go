package search

import (
	"crypto/sha256"
	"encoding/hex"
	"sync/atomic"
	"time"

	"github.com/toolroom-dev/toolroom/internal/core/tool/toolsearch"
)

// A corpus is some tools of one org, ready to be searched. Only its vectors ever change.
type corpus struct {
	orgID string
	index *toolsearch.Index
	found []Found // for a project's tools, what a search shows of each
	texts []text  // with an embedding model, what that reads of each
	bytes int     // of the above

	vectors atomic.Pointer[vectorSet] // nil until every tool has one
}

// A text is what an embedding model reads of a tool.
type text struct {
	content string
	digest  string // the key of its vector
}

// A vectorSet has a vector for each tool of a corpus, all of one length.
type vectorSet struct {
	space    string
	tools    []toolsearch.Vector
	loadedAt time.Time
}

// newCorpus indexes tools. found may be nil.
func (s *Service) newCorpus(orgID string, tools []toolsearch.Tool, found []Found) *corpus {
	const perItem = 100 // beside its text
	c := &corpus{orgID: orgID, index: toolsearch.NewIndex(tools), found: found}
	c.bytes = minCorpusBytes + c.index.Size()
	for _, f := range found {
		c.bytes += perItem + len(f.Name) + len(f.Description)
	}
	if s.Model == "" {
		return c
	}
	for _, t := range tools {
		content := t.Text()
		digest := sha256.Sum256([]byte(content))
		c.texts = append(c.texts, text{content: content, digest: hex.EncodeToString(digest[:16])})
		c.bytes += perItem + len(content)
	}
	return c
}

// size estimates the memory that the corpus holds, in bytes.
func (c *corpus) size() int {
	if vectors := c.vectors.Load(); vectors != nil {
		return c.bytes + len(vectors.tools)*vectors.tools[0].Len()
	}
	return c.bytes
}
