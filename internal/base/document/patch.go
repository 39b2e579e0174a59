package document

// Patch gives a field the value that a patch has for it, if it has one.
func Patch[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}
