package connect

import (
	"crypto/tls"
	"errors"
)

// Failed describes what went wrong with a database or a mail server, after the words for what was being done.
// It is Lasting for a bad certificate or a refused address; the caller adds what its protocol tells it.
func Failed(doing string, err error) *Error {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	return &Error{Lasting: untrusted || isRefusal(err), message: doing + ": " + reason(err), cause: err}
}
