package tabular

import (
	"archive/zip"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
)

const (
	maxUnzipped = 1 << 30
	// maxIndexPart bounds the parts that are read whole: the list of sheets and the styles.
	maxIndexPart = 32 << 20
)

var errNoWorkbook = errors.New("it is a zip archive but not an xlsx workbook; save an .ods, .xlsb or .numbers file as .xlsx")

// workbook is an open xlsx file. It is read here because excelize holds the whole file
// in memory, and its stream of rows gives neither a cell's type nor its format.
type workbook struct {
	// parts are by their path in lower case.
	parts    map[string]*zip.File
	sheets   []*sheet
	strings  sharedStrings
	styles   []numberFormat
	from1904 bool
	// uncalculated is set by programs that write formulas without working them out.
	uncalculated bool
}

// relationship leads from one part to another.
type relationship struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

func damaged(cause error) error {
	return fmt.Errorf("the workbook is damaged or was cut short: %w", cause)
}

func openWorkbook(ctx context.Context, file *io.SectionReader) (*workbook, error) {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, damaged(err)
	}
	book := &workbook{parts: map[string]*zip.File{}}
	var size uint64
	for _, part := range archive.File {
		// Package zip refuses a part that is larger than it claims.
		if size += min(part.UncompressedSize64, maxUnzipped+1); size > maxUnzipped {
			return nil, errors.New("unzipped, it is larger than the limit of 1 GiB; save it as CSV")
		}
		book.parts[partPath("", part.Name)] = part
	}
	if err := book.load(ctx); err != nil {
		book.strings.close()
		return nil, err
	}
	return book, nil
}

// partPath resolves a link that a part in a folder has.
func partPath(folder, target string) string {
	if target = strings.ToLower(strings.ReplaceAll(target, `\`, "/")); path.IsAbs(target) {
		folder = ""
	}
	return path.Join("/", folder, target)
}

// links lists what a part leads to, with each type cut to its last word.
func (b *workbook) links(from string) ([]relationship, error) {
	folder, name := path.Split(from)
	var list struct {
		Links []relationship `xml:"Relationship"`
	}
	err := b.decode(path.Join(folder, "_rels", name+".rels"), &list)
	for i, link := range list.Links {
		list.Links[i].Type, list.Links[i].Target = path.Base(link.Type), partPath(folder, link.Target)
	}
	return list.Links, err
}

func (b *workbook) open(name string) (io.ReadCloser, error) {
	if b.parts[name] == nil {
		return nil, damaged(fmt.Errorf("it lacks the part %s", quote(name)))
	}
	part, err := b.parts[name].Open()
	if err != nil {
		return nil, damaged(err)
	}
	return part, nil
}

func (b *workbook) decode(name string, into any) error {
	part, err := b.open(name)
	if err != nil {
		return err
	}
	defer func() { _ = part.Close() }()
	if b.parts[name].UncompressedSize64 > maxIndexPart {
		return fmt.Errorf("its part %s is larger than the limit of 32 MiB; save it as CSV", quote(name))
	}
	if err := xml.NewDecoder(part).Decode(into); err != nil {
		return damaged(err)
	}
	return nil
}

func (b *workbook) load(ctx context.Context) error {
	if b.parts["/_rels/.rels"] == nil {
		return errNoWorkbook
	}
	links, err := b.links("/")
	if err != nil {
		return err
	}
	for _, link := range links {
		if link.Type == "officeDocument" && path.Ext(link.Target) == ".xml" {
			return b.loadIndex(ctx, link.Target)
		}
	}
	return errNoWorkbook
}

func (b *workbook) loadIndex(ctx context.Context, name string) error {
	var index struct {
		Properties struct {
			From1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Calculation struct {
			OnLoad bool `xml:"fullCalcOnLoad,attr"`
		} `xml:"calcPr"`
		Sheets []struct {
			Name  string `xml:"name,attr"`
			State string `xml:"state,attr"`
			Link  string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	if err := b.decode(name, &index); err != nil {
		return err
	}
	if len(index.Sheets) == 0 {
		return errNoWorkbook
	}
	b.from1904, b.uncalculated = index.Properties.From1904, index.Calculation.OnLoad
	links, err := b.links(name)
	byID := map[string]relationship{}
	for _, link := range links {
		switch byID[link.ID] = link; {
		case err != nil:
		case link.Type == "styles" && b.styles == nil:
			err = b.loadStyles(link.Target)
		case link.Type == "sharedStrings" && b.strings.ends == nil && b.parts[link.Target] != nil:
			err = b.loadStrings(ctx, link.Target)
		}
	}
	for _, listed := range index.Sheets {
		if link := byID[listed.Link]; link.Type == "worksheet" || link.Type == "" {
			hidden := listed.State != "" && listed.State != "visible"
			b.sheets = append(b.sheets, &sheet{book: b, name: listed.Name, part: link.Target, hidden: hidden})
		}
	}
	return err
}
