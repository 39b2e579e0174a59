package search

import (
	"context"
	"slices"
	"time"

	"github.com/toolroom-dev/toolroom/internal/core/tool/toolsearch"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A vector belongs to a text, and not to an endpoint: a run may still hold a tool that has
// since changed. So a vector is kept for as long as searches use it.
const (
	// markInterval is how often the use of a vector is recorded.
	markInterval = 24 * time.Hour
	// keepUnused is how long a vector outlasts its last use.
	keepUnused = 30 * 24 * time.Hour
	// digestsPerQuery is well within what both databases take as a statement's arguments.
	digestsPerQuery = 500
)

// A vectorStore has the vectors of one org in one space.
type vectorStore struct {
	db           *db.DB
	orgID, space string
}

func (v vectorStore) write(ctx context.Context, apply func(*db.Tx) error) error {
	return v.db.Write(ctx, db.KeyLock("vectors", v.orgID), apply)
}

type vectorRow struct {
	digest string
	usedAt time.Time
	vector []byte
}

func scanVector(row db.Row) (r vectorRow, err error) {
	err = row.Scan(&r.digest, db.Time(&r.usedAt), &r.vector)
	return r, err
}

// load adds the stored vectors of texts to into, by digest, and records their use.
func (v vectorStore) load(ctx context.Context, texts []text, into map[string]toolsearch.Vector) error {
	var unmarked []string
	for chunk := range slices.Chunk(texts, digestsPerQuery) {
		digests := make([]string, len(chunk))
		for i, t := range chunk {
			digests[i] = t.digest
		}
		query := db.Select(`SELECT digest, used_at, vector FROM tool_vectors WHERE org_id = $1 AND space = $2`, v.orgID, v.space)
		rows, err := db.Fetch(v.db.Read(ctx), scanVector, query.In("digest", digests))
		if err != nil {
			return err
		}
		for _, r := range rows {
			into[r.digest] = toolsearch.ParseVector(r.vector)
			if time.Since(r.usedAt) >= markInterval {
				unmarked = append(unmarked, r.digest)
			}
		}
	}
	return v.markUsed(ctx, unmarked)
}

func (v vectorStore) markUsed(ctx context.Context, digests []string) error {
	if len(digests) == 0 {
		return nil
	}
	now := db.Now()
	return v.write(ctx, func(tx *db.Tx) error {
		for _, digest := range digests {
			_, err := tx.Exec(`UPDATE tool_vectors SET used_at = $4 WHERE org_id = $1 AND space = $2 AND digest = $3`,
				v.orgID, v.space, digest, db.Time(&now))
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// save stores the vector of each text.
func (v vectorStore) save(ctx context.Context, texts []text, vectors []toolsearch.Vector) error {
	now := db.Now()
	return v.write(ctx, func(tx *db.Tx) error {
		for i, t := range texts {
			_, err := tx.Exec(`
				INSERT INTO tool_vectors (org_id, space, digest, used_at, vector) VALUES ($1, $2, $3, $4, $5)
				ON CONFLICT DO NOTHING`, v.orgID, v.space, t.digest, db.Time(&now), vectors[i].Bytes())
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// keepOnly removes the vectors that do not have that many dimensions. They are from another
// model that the server had under the same name.
func (v vectorStore) keepOnly(ctx context.Context, dimensions int) error {
	return v.write(ctx, func(tx *db.Tx) error {
		_, err := tx.Exec(`DELETE FROM tool_vectors WHERE org_id = $1 AND space = $2 AND length(vector) <> $3`, v.orgID, v.space, dimensions)
		return err
	})
}

// RemoveUnusedVectors removes the vectors that no search has used for 30 days: those of tools
// that have changed or gone, and of models that are no longer set.
func (s *Service) RemoveUnusedVectors(ctx context.Context) error {
	cutoff := db.Now().Add(-keepUnused)
	orgIDs, err := s.DB.Read(ctx).Strings(`SELECT DISTINCT org_id FROM tool_vectors WHERE used_at < $1`, db.Time(&cutoff))
	if err != nil {
		return err
	}
	for _, orgID := range orgIDs {
		err := vectorStore{db: s.DB, orgID: orgID}.write(ctx, func(tx *db.Tx) error {
			_, err := tx.Exec(`DELETE FROM tool_vectors WHERE org_id = $1 AND used_at < $2`, orgID, db.Time(&cutoff))
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
