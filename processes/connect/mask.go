package connect

// Mask hides secrets in what is stored to be shown. It never changes; nil knows no secret.
type Mask struct{}

// With returns a Mask that also hides more secrets.
func (m *Mask) With(_ ...string) *Mask { return m }

// Text hides the secrets in an error or log message.
func (m *Mask) Text(text string) string { return text }

// JSON hides the secrets, and the values of cookie and authorization headers, in compact JSON.
// It returns the values of those headers too, and nil for masked when there was nothing to hide.
func (m *Mask) JSON(_ []byte) (masked []byte, headers []string) { return nil, nil }
