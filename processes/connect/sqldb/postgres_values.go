package sqldb

import (
	"bytes"
	"encoding/hex"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgtype"
	"github.com/shopspring/decimal"

	"github.com/baton/baton/processes/connect/sqldb/sqltext"
	"github.com/baton/baton/processes/expression"
)

// postgresType gives a value the type that it would have if written into the query; 0 leaves it to the server.
func postgresType(value any, next sqltext.Token) uint32 {
	switch value := value.(type) {
	case bool:
		return pgtype.BoolOID
	case decimal.Decimal:
		switch n, err := strconv.ParseInt(expression.Text(value), 10, 64); {
		case err != nil:
			return pgtype.NumericOID
		case n == int64(int32(n)):
			return pgtype.Int4OID
		default:
			return pgtype.Int8OID
		}
	}
	if next.Is("IS") {
		return pgtype.TextOID
	}
	return 0
}

// postgresText writes a value for the type of its place.
func postgresText(value any, oid uint32) []byte {
	if list, ok := value.([]any); ok && oid != pgtype.JSONOID && oid != pgtype.JSONBOID && oid != pgtype.TextOID && oid != pgtype.VarcharOID {
		return appendArray(nil, list, oid)
	}
	// A timestamp without a zone would drop the offset and keep the local time.
	if t, ok := instant(value); ok && (oid == pgtype.TimestampOID || oid == pgtype.TimestampArrayOID) {
		return t.AppendFormat(nil, time.RFC3339Nano)
	}
	return append([]byte{}, expression.Text(value)...) // nil would be NULL
}

var arrayEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func appendArray(out []byte, list []any, oid uint32) []byte {
	out = append(out, '{')
	for i, item := range list {
		if i > 0 {
			out = append(out, ',')
		}
		switch item := item.(type) {
		case nil:
			out = append(out, "NULL"...)
		case []any:
			out = appendArray(out, item, oid)
		default:
			out = append(out, `"`+arrayEscapes.Replace(string(postgresText(item, oid)))+`"`...)
		}
	}
	return append(out, '}')
}

func (s *postgresSession) format(oid uint32) format {
	switch oid {
	case pgtype.Int2OID, pgtype.Int4OID, pgtype.Int8OID, pgtype.OIDOID, pgtype.NumericOID, pgtype.Float4OID, pgtype.Float8OID:
		return asNumber
	case pgtype.BoolOID:
		return func(out, text []byte) ([]byte, error) { return strconv.AppendBool(out, string(text) == "t"), nil }
	case pgtype.TimestampOID, pgtype.TimestamptzOID:
		return asTime
	case pgtype.JSONOID, pgtype.JSONBOID:
		return asJSON
	case pgtype.ByteaOID:
		return fromHex
	}
	if known, ok := s.types.TypeForOID(oid); ok && oid != pgtype.BoxArrayOID { // Boxes alone are parted by semicolons.
		if array, ok := known.Codec.(*pgtype.ArrayCodec); ok {
			return s.asList(s.format(array.ElementType.OID))
		}
	}
	return asText
}

func fromHex(out, text []byte) ([]byte, error) {
	digits, isHex := bytes.CutPrefix(text, []byte(`\x`))
	content, err := hex.AppendDecode(nil, digits)
	if !isHex || err != nil {
		return out, errors.New("bytea_output must be hex; add that option to the dsn")
	}
	return asBinary(out, content)
}

func (s *postgresSession) asList(item format) format {
	return func(out, text []byte) ([]byte, error) {
		var array pgtype.Array[*string]
		if err := s.types.Scan(pgtype.TextArrayOID, pgtype.TextFormatCode, text, &array); err != nil {
			return out, err
		}
		return appendList(out, array.Elements, array.Dims, item)
	}
}

// appendList writes an array of any number of dimensions as lists in lists.
func appendList(out []byte, items []*string, dimensions []pgtype.ArrayDimension, item format) (_ []byte, err error) {
	size := 1
	if len(dimensions) > 1 {
		size = len(items) / int(dimensions[0].Length)
	}
	out = append(out, '[')
	for i := 0; i < len(items) && err == nil; i += size {
		if i > 0 {
			out = append(out, ',')
		}
		switch {
		case len(dimensions) > 1:
			out, err = appendList(out, items[i:i+size], dimensions[1:], item)
		case items[i] == nil:
			out = append(out, "null"...)
		default:
			out, err = item(out, []byte(*items[i]))
		}
	}
	return append(out, ']'), err
}
