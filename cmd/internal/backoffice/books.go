package backoffice

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/xuri/excelize/v2"
	_ "modernc.org/sqlite" // the ledger's driver
)

// Books is the purchase ledger's file, in the files folder.
const Books = "books.db"

// StatementLine is an invoice as the supplier has it.
type StatementLine struct {
	Invoice string
	Date    time.Time
	Amount  float64
}

// Statement returns 20 lines, of which the ledger disagrees with 004203, 004210 and 004217.
func Statement() (lines []StatementLine) {
	for i := 1; i <= 20; i++ {
		lines = append(lines, StatementLine{fmt.Sprintf("%06d", 4200+i), time.Date(2026, time.January, i, 0, 0, 0, 0, time.UTC), float64(18_000+4310*i) / 100})
	}
	return lines
}

func (s *Site) stockBooks() (err error) {
	db, err := sql.Open("sqlite", filepath.Join(s.filesDir, Books))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	script := "BEGIN; CREATE TABLE purchase_invoices (supplier TEXT NOT NULL, number TEXT NOT NULL, amount DECIMAL(12,2) NOT NULL);"
	for _, line := range Statement() {
		script += fmt.Sprintf("INSERT INTO purchase_invoices VALUES ('Quarry Lane Packaging', '%s', %.2f);", line.Invoice, line.Amount)
	}
	_, err = db.Exec(script + `
		UPDATE purchase_invoices SET amount = 390.30 WHERE number = '004203';
		UPDATE purchase_invoices SET supplier = 'Fenside Pallets' WHERE number = '004210';
		INSERT INTO purchase_invoices SELECT * FROM purchase_invoices WHERE number = '004217';
		COMMIT`)
	return err
}

// DeliverStatement puts a workbook in the statements folder, as if an hour ago.
// Like a supplier's, it has a title above the table and a total below.
func (s *Site) DeliverStatement(name string, lines []StatementLine) (err error) {
	rows := [][]any{{"Quarry Lane Packaging: statement of account"}, {}, {"Invoice", "Date", "Amount"}}
	total := 0.0
	for _, line := range lines {
		rows, total = append(rows, []any{line.Invoice, line.Date, line.Amount}), total+line.Amount
	}
	book := excelize.NewFile()
	defer func() { err = errors.Join(err, book.Close()) }()
	for i, row := range append(rows, []any{"Total", nil, total}) {
		if err := book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row); err != nil {
			return err
		}
	}
	path := filepath.Join(s.filesDir, "statements", name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if err := book.SaveAs(path); err != nil {
		return err
	}
	return os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour)) // a file's age goes by the real clock
}
