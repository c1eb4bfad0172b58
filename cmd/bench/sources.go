package main

import (
	"bytes"
	"context"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/baton/baton/cmd/internal/services"
	"github.com/baton/baton/processes/connect"
)

// perPage is the most that many APIs give at once.
const perPage = 100

// source is somewhere that invoices come from.
type source struct {
	workload, title string
	// field is the process file's source for n invoices, and prepare, if set, gives a server what that needs.
	field   func(n int) string
	prepare func(ctx context.Context, s subject, n int) error
}

// fromCSV reads a file with typed columns, whose spelling takes a pass of its own.
func fromCSV(ctx context.Context, b *bench, n int) (table, error) {
	return b.atTwoSizes(ctx, n, source{
		workload: "csv", title: "a CSV file",
		field: func(int) string {
			return "{file: {path: invoices.csv, columns: {id: number, customer_id: number, amount: number, due: date}}}"
		},
		prepare: func(_ context.Context, s subject, n int) error {
			file := bytes.NewBufferString("id,customer_id,amount,due\n")
			for id := 1; id <= n; id++ {
				fmt.Fprintf(file, "%d,%d,%d.50,2027-01-%02d\n", id, id, 120+id%100, 1+id%28)
			}
			return os.WriteFile(filepath.Join(s.server.Dir, "files", "invoices.csv"), file.Bytes(), 0o600)
		},
	})
}

// fromSQL reads a table on a MariaDB server that is not the store's.
func fromSQL(ctx context.Context, b *bench, n int) (table, error) {
	server, err := services.StartMariaDB()
	if err != nil {
		return table{}, err
	}
	defer server.Close()
	dsn, err := server.NewDatabase()
	if err != nil {
		return table{}, err
	}
	if err := fillInvoices(ctx, dsn, n); err != nil {
		return table{}, fmt.Errorf("filling the table: %w", err)
	}
	return b.atTwoSizes(ctx, n, source{
		workload: "sql", title: "a MariaDB table",
		field: func(n int) string {
			return fmt.Sprintf("{sql: {connection: erp, query: 'SELECT * FROM invoices WHERE id <= :n', params: {n: %d}}}", n)
		},
		prepare: func(ctx context.Context, s subject, _ int) error {
			return s.SaveConnection(ctx, &connect.Connection{Name: "erp", Type: connect.SQL, Driver: "mysql", DSN: dsn})
		},
	})
}

func fillInvoices(ctx context.Context, dsn string, n int) error {
	db, err := sql.Open("mysql", dsn)
	if err != nil {
		return err
	}
	defer db.Close()
	_, err = db.ExecContext(ctx, fmt.Sprintf(`
		CREATE TABLE invoices (id BIGINT PRIMARY KEY, customer_id BIGINT, amount DECIMAL(12,2), due DATE)
		SELECT seq AS id, seq AS customer_id, 120.5 + seq %% 100 AS amount, DATE '2027-01-01' + INTERVAL (seq %% 28) DAY AS due
		FROM seq_1_to_%d`, n))
	return err
}

// fromPages follows has_more and the last id.
func fromPages(ctx context.Context, b *bench, n int) (table, error) {
	return b.atTwoSizes(ctx, n, source{
		workload: "paged", title: fmt.Sprintf("HTTP pages of %d", perPage),
		field: func(n int) string {
			return fmt.Sprintf("{http: {url: '%s/invoices?n=%d&limit=%d', records: data, paginate: %s}}",
				b.office.url, n, perPage, "{cursor: {path: data.-1.id, param: starting_after, while: has_more}}")
		},
	})
}

// atTwoSizes runs the batch from a source at a tenth of n and at n, in turns, each on a new server.
func (b *bench) atTwoSizes(ctx context.Context, n int, from source) (table, error) {
	t := table{
		title:  b.medianOf("Records from " + from.title + ", through the batch's three steps"),
		header: []string{"Engine", "Records", "Highest peak, MB", "records/s", "Against the smaller run"},
	}
	for _, mode := range b.modes {
		var field []*contender
		peaks := map[int]int64{}
		for _, size := range []int{max(n/10, 1), n} {
			name := fmt.Sprintf("%s, %d records", batonName(mode), size)
			field = append(field, &contender{name: name, n: size, measure: func() (time.Duration, error) {
				took, peak, err := b.runFrom(ctx, mode, from, size)
				peaks[size] = max(peaks[size], peak)
				return took, err
			}})
		}
		if err := b.takeTurns(from.workload, "records/s", field); err != nil {
			return table{}, err
		}
		for _, c := range field {
			t.rows = append(t.rows, []string{batonName(mode), fmt.Sprint(c.n), megabytes(peaks[c.n]), c.rate(), c.against(field[0])})
		}
	}
	return t, nil
}

// runFrom gives a run's time, fetch included, and the server's peak resident size.
func (b *bench) runFrom(ctx context.Context, mode string, from source, n int) (took time.Duration, peak int64, err error) {
	err = b.withBaton(ctx, mode, reminders(b.office.url)+"source: "+from.field(n), func(ctx context.Context, s subject) error {
		if from.prepare != nil {
			if err := from.prepare(ctx, s, n); err != nil {
				return err
			}
		}
		run, elapsed, err := b.runBatch(ctx, s, n, nil)
		if err != nil {
			return err
		}
		took = elapsed
		if peak, err = s.server.PeakRSS(); err != nil {
			return err
		}
		return b.verifyBatch(ctx, s, run, n)
	})
	return took, peak, err
}
