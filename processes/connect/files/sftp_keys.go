package files

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"

	"github.com/baton/baton/processes/connect"
)

var fingerprint = regexp.MustCompile(`SHA256:[A-Za-z0-9+/]{43}`)

// pins are the host keys that a connection trusts.
type pins struct {
	fingerprints []string
	// keyType is that of one of them; a fingerprint does not tell it.
	keyType string
}

// parsePins reads lines as a .pub file, known_hosts, ssh-keyscan or ssh-keygen -l has them.
func parsePins(text string) (p pins, err error) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		// The host names of a known_hosts line are passed over as a key's options.
		if key, _, _, _, err := ssh.ParseAuthorizedKey([]byte(line)); err == nil {
			p.fingerprints, p.keyType = append(p.fingerprints, ssh.FingerprintSHA256(key)), key.Type()
		} else if found := fingerprint.FindString(line); found != "" {
			p.fingerprints = append(p.fingerprints, found)
		} else {
			return p, errors.New(`host_key must be the server's public key, such as "ssh-ed25519 AAAA…", or its fingerprint, such as "SHA256:…"`)
		}
	}
	return p, nil
}

// strangeKey is a server's key that is not pinned.
type strangeKey struct {
	key       ssh.PublicKey
	anyPinned bool
}

func (s *strangeKey) Error() string {
	shown := fmt.Sprintf("its key is %s (%s)", ssh.FingerprintSHA256(s.key), s.key.Type())
	if s.anyPinned {
		return shown + ", which is not the connection's host_key, so Baton did not sign in; ask the server's owner whether the key has changed"
	}
	return shown + " and the connection has no host_key, so Baton did not sign in; check that fingerprint with the server's owner, then set host_key to it"
}

// keyAlgorithms are in OpenSSH's order, so that both show the same key, bar that those of one type of key go first.
func keyAlgorithms(first string) []string {
	names := []string{
		ssh.KeyAlgoED25519, ssh.KeyAlgoECDSA256, ssh.KeyAlgoECDSA384, ssh.KeyAlgoECDSA521,
		ssh.KeyAlgoRSASHA512, ssh.KeyAlgoRSASHA256, ssh.KeyAlgoRSA,
	}
	preferred := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return keyTypeOf(name) != first })
	return append(preferred, slices.DeleteFunc(names, func(name string) bool { return keyTypeOf(name) == first })...)
}

func keyTypeOf(algorithm string) string {
	if strings.HasPrefix(algorithm, "rsa-") {
		return ssh.KeyAlgoRSA
	}
	return algorithm
}

// authMethods offers the key, then the password. With a locked key, the password unlocks it and is not sent.
func authMethods(c *connect.Connection) (methods []ssh.AuthMethod, err error) {
	if cmp.Or(c.Password, c.PrivateKey) == "" {
		return nil, errors.New("give a password or a private_key")
	}
	if c.PrivateKey != "" {
		signer, locked, err := parsePrivateKey(c.PrivateKey, c.Password)
		if methods = append(methods, ssh.PublicKeys(signer)); err != nil || locked || c.Password == "" {
			return methods, err
		}
	}
	// Many servers take a password only as the answer to a prompt.
	prompted := ssh.KeyboardInteractive(func(_, _ string, questions []string, _ []bool) ([]string, error) {
		return slices.Repeat([]string{c.Password}, len(questions)), nil
	})
	return append(methods, ssh.Password(c.Password), prompted), nil
}

func parsePrivateKey(text, passphrase string) (signer ssh.Signer, locked bool, err error) {
	var pem []byte
	for line := range strings.Lines(text) {
		pem = append(pem, strings.TrimSpace(line)+"\n"...)
	}
	signer, err = ssh.ParsePrivateKey(pem)
	if _, locked = errors.AsType[*ssh.PassphraseMissingError](err); locked {
		if signer, err = ssh.ParsePrivateKeyWithPassphrase(pem, []byte(passphrase)); err != nil {
			err = errors.New("private_key is locked; give its passphrase as password")
		}
	} else if err != nil {
		err = errors.New(`private_key must be a whole key in OpenSSH or PEM form, with its line breaks, from "-----BEGIN" to the last "-----"; export a PuTTY key as OpenSSH first`)
	}
	return signer, locked, err
}
