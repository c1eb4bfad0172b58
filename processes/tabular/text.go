package tabular

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// readBytes is how much of a file is asked for at once.
const readBytes = 128 << 10

// Text turns a file's bytes into UTF-8. Reading fails, naming the setting, at bytes that are not in the encoding.
func Text(input io.Reader, options Options) io.Reader {
	var decoder transform.Transformer = transform.Nop
	if charset, err := htmlindex.Get(string(options.Encoding)); err == nil && charset != unicode.UTF8 {
		decoder = strict{charset.NewDecoder(), options.Encoding}
	}
	checked := transform.Chain(unicode.BOMOverride(decoder), strict{Transformer: encoding.UTF8Validator})
	size := int64(readBytes)
	if file, ok := input.(*io.SectionReader); ok {
		size = min(size, file.Size())
	}
	return transform.NewReader(bufio.NewReaderSize(input, int(size)), checked)
}

// strict fails where a decoder would put U+FFFD in place of bytes that it does not know.
type strict struct {
	transform.Transformer
	name Encoding
}

func (s strict) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	written, read, err = s.Transformer.Transform(dst, src, atEOF)
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		return written, read, errors.New("the text is not UTF-8; set encoding to what it was saved in, such as encoding: windows-1252")
	}
	if s.name != "" {
		if at := bytes.IndexRune(dst[:written], utf8.RuneError); at >= 0 {
			return at, read, fmt.Errorf("the text is not %s; set encoding to what it was saved in", s.name)
		}
	}
	return written, read, err
}

// checkContent names what a file is when that is not what its name says.
func checkContent(format string, file *io.SectionReader) error {
	if format != "csv" && format != "tsv" && format != "xlsx" {
		return fmt.Errorf("%s is not a format of tables; those are csv, tsv and xlsx", quote(format))
	}
	buffer := make([]byte, 512)
	n, err := file.ReadAt(buffer, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	start := string(buffer[:n])
	begins := func(prefixes ...string) bool {
		text := strings.ToLower(strings.TrimLeft(start, "\ufeff \t\r\n"))
		for _, prefix := range prefixes {
			if strings.HasPrefix(text, prefix) {
				return true
			}
		}
		return false
	}
	switch zipped := strings.HasPrefix(start, "PK\x03\x04"); {
	case n == 0:
		return ErrEmpty
	case strings.HasPrefix(start, "\xd0\xcf\x11\xe0"):
		return errors.New("it is an old .xls workbook or is protected by a password; save it as .xlsx without a password")
	case begins("<!doctype", "<html", "<head>", "<meta ", "<style", "<table", "<?xml", "mime-version:"):
		return fmt.Errorf("it is HTML or XML, not %s; if it opens in a spreadsheet, save it from there as .xlsx or .csv", format)
	case begins("%pdf-"):
		return fmt.Errorf("it is a PDF, not %s", format)
	case strings.HasPrefix(start, "\x1f\x8b"):
		return errors.New("it is compressed with gzip; unpack it first")
	case begins(`{"`, "[{", "{\n", "{\r", "[\n", "[\r"):
		return fmt.Errorf("it is JSON, not %s; set format: json or format: jsonl", format)
	case zipped && format != "xlsx":
		return fmt.Errorf("it is a workbook or a zip archive, not %s; for a workbook, set format: xlsx", format)
	case !zipped && format == "xlsx":
		return errors.New("it is not an xlsx workbook; if it is text with separators, set format: csv")
	}
	return nil
}
