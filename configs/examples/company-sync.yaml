# Copies every change to a company in the CRM to the web shop. Each run asks for
# what changed since the last run that succeeded began its fetch, so a change
# made during a run, or one that failed to copy, is in the next run's answer.
name: company-sync
title: Company sync, CRM to shop
description: Copies new, changed and deleted companies from the CRM to the web shop.

variables:
  # Asks from this much earlier still. It must be more than the CRM's clock can
  # be behind, plus the time that the CRM takes to show a change.
  overlap: 5m

schedule:
  period_minutes: 1
  continue_on_failure: true # the next run covers whatever this one left

source:
  http:
    connection: crm
    url: /companies
    query:
      # nil leaves the parameter out, so the first run copies everything.
      updated_since: "{{ run.last_success_at == nil ? nil : run.last_success_at - duration(vars.overlap) }}"
      include_deleted: true
    records: results
    # A cursor keeps its place while companies change. Page numbers would slip.
    paginate:
      cursor: {path: next_cursor, param: cursor}

# There is no once: both requests below can be repeated without harm, and a key
# made of id and updated_at would drop the second of two changes in one second.
key: record.id

steps:
  - id: save
    title: Save the company in the shop
    if: not record.deleted
    retry: {attempts: 3, delay: 5s}
    http:
      connection: shop
      method: PUT
      url: /accounts/{{ record.id }}
      json:
        name: "{{ record.name }}"
        credit_limit: "{{ record.credit_limit }}"

  - id: remove
    title: Remove a deleted company
    if: record.deleted
    retry: {attempts: 3, delay: 5s}
    http:
      connection: shop
      method: DELETE
      url: /accounts/{{ record.id }}
      ok: [404] # it is gone already
