# Sends a statement to each customer who owes something. Three have no e-mail
# address, so their records fail, the rest complete, and the run is Partial.
# A partial run still schedules the next.
name: customer-statements
title: Customer statements
description: Sends a statement to each customer with an open balance.

variables:
  office: http://127.0.0.1:8089

schedule:
  period_minutes: 2

source:
  http:
    url: "{{ vars.office }}/accounts"
    records: data

key: record.name

steps:
  - id: owing
    title: Skip settled accounts
    filter: record.balance > 0

  # An answer of 400 or above fails this record alone, with the reason given.
  - id: send
    title: Send the statement
    http:
      method: POST
      url: "{{ vars.office }}/statements"
      json:
        customer_id: "{{ record.id }}"
        email: "{{ record.email }}"
        balance: "{{ record.balance }}"
