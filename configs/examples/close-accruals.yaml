# A child of month-end-close. If a posting fails, the parent fails with its
# error, and resuming the parent posts only what is left.
name: close-accruals
title: "Close: accruals"
description: Posts a journal entry for each of the month's accruals.
callable: true

source:
  http: {connection: office, url: /ledger/accruals, query: {month: "{{ trigger.payload.month }}"}, records: data}

key: record.id

steps:
  - id: post
    title: Post the entry
    retry: {attempts: 3, delay: 10s}
    http:
      connection: office
      method: POST
      url: /ledger/entries
      json: {reference: "{{ record.id }}", account: "{{ record.account }}", amount: "{{ record.amount }}"}

# A Resume holds only the records that were left, so the totals are asked of the ledger.
after:
  - id: totals
    title: Read the month's totals
    always: true
    http: {connection: office, url: /ledger/totals, query: {month: "{{ trigger.payload.month }}"}}

output:
  posted: "{{ steps.totals.body.entries }}"
  total: "{{ steps.totals.body.amount }}"
