package db

import (
	"fmt"
	"testing"
)

func TestAFullCacheMakesRoomForNewStatements(t *testing.T) {
	ctx := t.Context()
	pool := openSQLite(File(t.TempDir()), "", 1)
	defer pool.Close()
	const often = `SELECT 'often'`
	var statements []string
	for i := range maxCachedStatements + 1 {
		statements = append(statements, fmt.Sprintf("SELECT %d", i))
	}
	for _, statement := range append(statements, often) {
		if _, err := pool.ExecContext(ctx, statement); err != nil {
			t.Fatal(err)
		}
	}

	conn, err := pool.Conn(ctx)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	err = conn.Raw(func(raw any) error {
		if _, cached := raw.(*cachingConn).statements[often]; !cached {
			t.Error("the statement is prepared anew at each use")
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
