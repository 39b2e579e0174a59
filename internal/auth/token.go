package auth

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"time"

	"github.com/toolroom-dev/toolroom/internal/db"
	"github.com/toolroom-dev/toolroom/internal/document"
	"github.com/toolroom-dev/toolroom/internal/fault"
)

// A Token lets a program use the API as an admin of its org.
type Token struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	Token     string    `json:"token,omitzero" doc:"Shown only in the reply that creates it."`
	CreatedAt time.Time `json:"created_at"`
}

// Tokens are random, so a fast hash hides them as well as a slow one.
func hashToken(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}

// Authenticate returns the id of the org that a token belongs to.
func (s *Service) Authenticate(ctx context.Context, token string) (orgID string, err error) {
	hash := hashToken(token)
	if subtle.ConstantTimeCompare([]byte(hash), []byte(s.adminHash)) == 1 {
		return s.home.OrgID, nil
	}
	orgID, err = db.Column[string](s.db.Read(ctx).Row(`SELECT org_id FROM tokens WHERE hash = $1`, hash))
	if db.NoRows(err) {
		return "", fault.New(fault.KindUnauthorized, "the token is not valid")
	}
	return orgID, err
}

// CreateToken makes a token. Only its hash is stored.
func (s *Service) CreateToken(ctx context.Context, orgID, name string) (Token, error) {
	if err := document.CheckName("name", name); err != nil {
		return Token{}, err
	}
	t := Token{ID: db.NewID("tok"), Name: name, Token: "trm_" + rand.Text(), CreatedAt: db.Now()}
	return t, s.db.Write(ctx, func(tx *db.Tx) error {
		_, err := tx.Exec(`INSERT INTO tokens (id, org_id, name, hash, created_at) VALUES ($1, $2, $3, $4, $5)`,
			t.ID, orgID, t.Name, hashToken(t.Token), db.Time(&t.CreatedAt))
		return err
	})
}

// Tokens lists an org's tokens, oldest first.
func (s *Service) Tokens(ctx context.Context, orgID string, page db.Page) (db.List[Token], error) {
	scan := func(row db.Row) (t Token, err error) {
		err = row.Scan(&t.ID, &t.Name, db.Time(&t.CreatedAt))
		return t, err
	}
	tokens, err := db.All(s.db.Read(ctx), scan,
		`SELECT id, name, created_at FROM tokens WHERE org_id = $1 AND id > $2 ORDER BY id LIMIT $3`, orgID, page.Cursor, page.Fetch())
	return db.Paged(page, tokens, func(t Token) string { return t.ID }), err
}

// DeleteToken revokes the token with that id, or all that have that name.
func (s *Service) DeleteToken(ctx context.Context, orgID, ref string) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		return tx.ExecOr(fault.NotFound("token", ref), `DELETE FROM tokens WHERE org_id = $1 AND (id = $2 OR name = $2)`, orgID, ref)
	})
}
