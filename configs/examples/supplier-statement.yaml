# Checks each line of a supplier's statement against the purchase ledger, and
# mails the lines that do not agree as a workbook. A line that agrees is Skipped
# and an exception is Completed, so Failed always means that the check broke.
name: supplier-statement
title: Supplier statement check
description: Matches a supplier's statement against the purchase ledger and mails the exceptions.

variables:
  supplier: Quarry Lane Packaging

schedule:
  period_minutes: 5
  # A failed run may have moved its file already. The cycle stops and waits for
  # Requeue, which reads that file again where it went.
  continue_on_failure: false

source:
  file:
    path: statements/*.xlsx # no file gives no records, and no e-mail
    min_age: 1m # a newer one may still be arriving
    move_to: statements/checked # so that each is checked once
    columns: {invoice: text, date: date, amount: number} # 004210 keeps its zeros
    totals: skip

key: record.invoice

steps:
  - id: ledger
    title: Find the invoice in the ledger
    retry: {attempts: 3, delay: 5s}
    sql:
      connection: books
      query: SELECT amount FROM purchase_invoices WHERE supplier = :supplier AND number = :number
      params:
        supplier: "{{ vars.supplier }}"
        number: "{{ record.invoice }}"

  - id: compare
    title: Compare the amounts
    set:
      booked: "{{ len(steps.ledger.rows) > 0 ? sum(steps.ledger.rows, .amount) : nil }}"
      problem: >-
        {{ len(steps.ledger.rows) == 0 ? "Not in the ledger"
        : len(steps.ledger.rows) > 1 ? "Booked more than once"
        : steps.ledger.rows[0].amount != record.amount ? "The amounts differ"
        : nil }}

  - id: exception
    title: Keep the exceptions
    filter: steps.compare.problem != nil

# When every line was skipped, so are these steps.
after:
  - id: workbook
    title: Write the exceptions
    export:
      path: exceptions/statement-{{ run.id }}.xlsx
      statuses: [completed, failed] # a line that could not be checked is listed too
      columns:
        Invoice: "{{ record.invoice }}"
        Date: "{{ record.date }}"
        On the statement: "{{ record.amount }}"
        In the ledger: "{{ steps.compare.booked }}"
        Problem: "{{ status == 'failed' ? error : steps.compare.problem }}"

  - id: report
    title: Mail them to accounts payable
    retry: {attempts: 3, delay: 5s}
    email:
      connection: mail
      to: payables@example.com
      subject: "{{ vars.supplier }}: {{ steps.workbook.rows }} of {{ run.counts.total }} statement lines to check"
      text: |
        The attached lines do not agree with the purchase ledger.

        The run: {{ run.url }}
      attach: ["{{ steps.workbook.path }}"]
