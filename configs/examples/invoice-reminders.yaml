# Fetches overdue invoices, adds a late fee and sends each customer a reminder.
# Each finished run schedules the next.
name: invoice-reminders
title: Overdue invoice reminders
description: Adds the late fee to each overdue invoice and reminds the customer.

variables:
  fee: 1.2 # 20% on top
  minimum: 150 # smaller totals are not worth a reminder

schedule:
  period_minutes: 0.5 # counted from the end of the last run
  continue_on_failure: true # a failed run still schedules the next

source:
  http:
    connection: office # its address and credentials are on the Connections page
    url: /invoices?n=40
    records: data # where the list is in the answer

key: record.id # names each record in History and search
concurrency: 4 # invoices in flight at once

steps:
  - id: charge
    title: Add the late fee
    set:
      total: "{{ record.amount * vars.fee }}" # exact decimals

  - id: worthwhile
    title: Leave small amounts alone
    filter: steps.charge.total >= vars.minimum # false ends the record as Skipped

  - id: customer
    title: Look up the customer
    http:
      connection: office
      url: /customers/{{ record.customer_id }}

  # A POST carries an Idempotency-Key, which stays the same if a crash repeats it.
  - id: remind
    title: Send the reminder
    timeout: 10s
    http:
      connection: office
      method: POST
      url: /reminders
      json:
        invoice_id: "{{ record.id }}"
        email: "{{ steps.customer.body.email }}"
        total: "{{ steps.charge.total }}"
