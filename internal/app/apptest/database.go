package apptest

import "github.com/toolroom-dev/toolroom/internal/store/db"

// Write changes the database without the API, for a state that no request can bring about,
// such as one that an earlier release has left. It ends the test if the write fails.
func (in *Install) Write(apply func(*db.Tx) error) {
	in.TB.Helper()
	must(in.TB, in.DB.Write(in.TB.Context(), db.InstallLock(), apply))
}

// Exec is Write for one statement.
func (in *Install) Exec(statement string, args ...any) {
	in.TB.Helper()
	in.Write(func(tx *db.Tx) error {
		_, err := tx.Exec(statement, args...)
		return err
	})
}
