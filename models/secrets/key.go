// Package secrets holds the key that a store's secrets are encrypted with.
package secrets

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/baton/baton/models"
	"github.com/baton/baton/models/fault"
)

// Key is a store's secret key.
type Key [32]byte

// ParseKey reads a key in base64.
func ParseKey(text string) (Key, error) {
	raw, err := base64.StdEncoding.DecodeString(strings.TrimSpace(text))
	if err != nil || len(raw) != len(Key{}) {
		return Key{}, fault.Errorf(fault.Invalid, "the secret key must be 32 bytes in base64; make one with `openssl rand -base64 32`")
	}
	return Key(raw), nil
}

// KeyIn returns the key in a locked data folder, making one if there is none.
func KeyIn(dir string) (Key, error) {
	path := filepath.Join(dir, "secret.key")
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		var key Key
		rand.Read(key[:])
		text = []byte(base64.StdEncoding.EncodeToString(key[:]) + "\n")
		err = writeWhole(path, text)
	}
	if err != nil {
		return Key{}, fmt.Errorf("the secret key's file: %w", err)
	}
	return ParseKey(string(text))
}

// writeWhole makes a file that only its owner reads, and that a crash leaves whole or absent.
func writeWhole(path string, content []byte) error {
	file, err := os.CreateTemp(filepath.Dir(path), ".secret-*")
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return os.Rename(file.Name(), path)
}

// Verify checks that the key is the store's. A new store takes the first that it is shown.
func (k Key) Verify(ctx context.Context, store *models.Store) error {
	mac := hmac.New(sha256.New, k[:])
	mac.Write([]byte("baton key check"))
	proof := mac.Sum(nil)
	stored, err := models.Change(ctx, store, func(tx *models.Tx) ([]byte, error) { return tx.SettleSetting("key_check", proof) })
	if err != nil {
		return fmt.Errorf("checking the secret key: %w", err)
	}
	if !hmac.Equal(stored, proof) {
		return fault.Errorf(fault.Invalid, "the secret key is not the one that this store was set up with; set BATON_SECRET_KEY to that one")
	}
	return nil
}
