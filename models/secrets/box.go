package secrets

import (
	"crypto/aes"
	"crypto/cipher"
	"errors"
)

// Box encrypts with a store's key, by AES-GCM with a random nonce.
type Box struct{ aead cipher.AEAD }

// Box returns the key's box.
func (k Key) Box() Box {
	block, _ := aes.NewCipher(k[:])                // fails only for another key size
	aead, _ := cipher.NewGCMWithRandomNonce(block) // fails only for another cipher
	return Box{aead}
}

// Seal encrypts.
func (b Box) Seal(plain []byte) []byte { return b.aead.Seal(nil, nil, plain, nil) }

// Open undoes Seal.
func (b Box) Open(sealed []byte) ([]byte, error) {
	plain, err := b.aead.Open(nil, nil, sealed, nil)
	if err != nil {
		return nil, errors.New("it was encrypted with another secret key, or has been damaged")
	}
	return plain, nil
}
