# A child of month-end-close. The matching service charges for each call, so the
# step has a cost and the process a daily limit.
name: close-bank
title: "Close: bank"
description: Matches each line of the month's bank statement.
callable: true
daily_spend_limit: 5

source:
  http: {connection: office, url: /ledger/bank-lines, query: {month: "{{ trigger.payload.month }}"}, records: data}

key: record.id

steps:
  - id: match
    title: Match the line
    cost: 0.05
    retry: {attempts: 3, delay: 10s}
    http: {connection: office, method: POST, url: /ledger/matches, json: {reference: "{{ record.id }}"}}

after:
  - id: totals
    title: Read the month's totals
    always: true
    http: {connection: office, url: /ledger/totals, query: {month: "{{ trigger.payload.month }}"}}

output:
  matched: "{{ steps.totals.body.matches }}"
