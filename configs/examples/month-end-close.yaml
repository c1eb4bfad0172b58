# Closes last month: two child processes do the postings, a person signs off,
# and the period is locked. Give it a schedule such as the third working day.
name: month-end-close
title: Month-end close
description: Posts accruals, matches the bank, asks for sign-off and locks the month.

before:
  - id: period
    title: Work out the month
    # From the slot's time, not the clock, so a late Requeue closes the same month.
    set:
      month: '{{ trigger.payload?.month ?? formatDate(addMonths(trigger.timestamp, -1), "YYYY-MM") }}'

# With no source there is one record, which stands for the month.
key: steps.period.month
once: true # a second run for a month repeats nothing that the first did

steps:
  - id: accruals
    title: Post the accruals
    run_process: {process: close-accruals, payload: {month: "{{ steps.period.month }}"}}

  - id: bank
    title: Match the bank statement
    run_process: {process: close-bank, payload: {month: "{{ steps.period.month }}"}}

  - id: sign_off
    title: Ask for sign-off
    approval:
      message: >-
        Lock {{ steps.period.month }}? {{ steps.accruals.posted }} accruals were posted, for {{ formatMoney(steps.accruals.total, "EUR") }},
        and {{ steps.bank.matched }} bank lines were matched.
      expires: 5d

  - id: lock
    title: Lock the month
    retry: {attempts: 5, delay: 30s, backoff: 2}
    http:
      connection: office
      method: POST
      url: /ledger/locks
      json: {month: "{{ steps.period.month }}", approved_by: "{{ steps.sign_off.by }}"}

after:
  - id: digest
    title: Mail the digest
    if: run.counts.completed == 1 # a failure is the remediation's to report
    email:
      connection: mail
      to: finance@example.com
      subject: "{{ steps.period.month }} is closed"
      text: |
        Accruals: {{ records[0].steps.accruals.posted }}, for {{ formatMoney(records[0].steps.accruals.total, "EUR") }}
        Bank lines matched: {{ records[0].steps.bank.matched }}
        Signed off by {{ records[0].steps.sign_off.by }}

        {{ run.url }}

on_failure: close-alert
