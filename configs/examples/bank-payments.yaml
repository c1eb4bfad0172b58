# Books incoming payments against their invoices. The bank feed is down for the
# first fetch, so the run is Failed and the cycle stops. Requeue starts it again.
name: bank-payments
title: Bank payment import
description: Books each payment from the bank feed against its invoice.

variables:
  large: 1000

schedule:
  period_minutes: 1
  continue_on_failure: false # after a failure, wait for a person

source:
  http:
    connection: office
    url: /payments
    records: data

key: record.reference
concurrency: 1 # one at a time, in the bank's order

steps:
  - id: refund
    title: Turn away refunds
    if: record.amount <= 0 # the step runs only when this holds
    fail: "Payment {{ record.reference }} is a refund; book it by hand"

  - id: book
    title: Book the payment
    http:
      connection: office
      method: POST
      url: /bookings
      json:
        invoice_id: "{{ record.invoice_id }}"
        reference: "{{ record.reference }}"
        amount: "{{ record.amount }}"

  - id: note
    title: Note large payments
    if: record.amount >= vars.large
    log: "Booked {{ record.amount }} against invoice {{ record.invoice_id }}"
