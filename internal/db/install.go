package db

// Remember stores a fact about the whole install, unless one of that name is
// stored already. It returns the stored value, and whether this call stored it.
func (tx *Tx) Remember(name, value string) (stored string, first bool, err error) {
	inserted, err := tx.Exec(`INSERT INTO install (name, value) VALUES ($1, $2) ON CONFLICT DO NOTHING`, name, value)
	if err != nil {
		return "", false, err
	}
	stored, err = Column[string](tx.Row(`SELECT value FROM install WHERE name = $1`, name))
	return stored, inserted == 1, err
}
