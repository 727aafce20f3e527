package verify

// Check returns the error that an audit would give for these options, whatever its evidence.
// It is for a caller that has long work to do before the audit.
func (o Options) Check() error {
	_, err := newSetup(o)
	return err
}

// Check returns the error that [Seal] would give for the policy or the key.
func (o SealOptions) Check() error {
	if _, err := digestOfFile(o.Policy); err != nil || o.Key == nil {
		return err
	}
	return o.Key.Check()
}
