package document

// Patch sets *field to *value unless value is nil. It applies one field of a PATCH request, where nil
// means that the request left the field out.
func Patch[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}
