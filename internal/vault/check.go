package vault

// Check reports the draft's first fault.
func (d Draft) Check() error {
	_, err := d.checked()
	return err
}
