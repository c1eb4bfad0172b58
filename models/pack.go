package models

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// JSON can be six times the size of the 10 MiB response that it holds, and
// MariaDB takes 16 MiB in a statement, so large JSON is stored compressed.
const (
	packAbove   = 1 << 20
	maxUnpacked = 64 << 20
	maxPacked   = 15 << 20
	// gzipMark starts a gzip stream, and no JSON.
	gzipMark = 0x1f
)

// Pack returns JSON in the form that it is stored in.
func Pack(json []byte) ([]byte, error) {
	if len(json) <= packAbove {
		return json, nil
	}
	if len(json) > maxUnpacked {
		return nil, fmt.Errorf("it is over the limit of %d MiB", maxUnpacked>>20)
	}
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // fails only for an unknown level
	_, err := w.Write(json)
	if err := errors.Join(err, w.Close()); err != nil {
		return nil, err
	}
	if packed.Len() > maxPacked {
		return nil, fmt.Errorf("even compressed, it is over the limit of %d MiB", maxPacked>>20)
	}
	return packed.Bytes(), nil
}

func isPacked(stored []byte) bool { return len(stored) > 0 && stored[0] == gzipMark }

// Unpack undoes Pack.
func Unpack(stored []byte) ([]byte, error) {
	if !isPacked(stored) {
		return stored, nil
	}
	r, err := gzip.NewReader(bytes.NewReader(stored))
	if err != nil {
		return nil, fmt.Errorf("unpacking stored JSON: %w", err)
	}
	return io.ReadAll(r)
}

// unpackedSize reads the length that gzip keeps in its last four bytes.
func unpackedSize(stored []byte) int {
	if !isPacked(stored) {
		return len(stored)
	}
	return int(binary.LittleEndian.Uint32(stored[len(stored)-4:]))
}
