# Sets selling prices from a supplier's list. The supplier answers the first
# fetch with HTTP 400 because the list is not ready, so the run is Retry
# scheduled: the cycle tries again in an hour, or one period if that is longer.
name: supplier-prices
title: Supplier price update
description: Sets each product's selling price from the supplier's daily list.

variables:
  markup: 1.4

schedule:
  period_minutes: 5

source:
  http:
    connection: office
    url: /price-list
    records: data

key: record.sku

steps:
  - id: stocked
    title: Skip discontinued products
    filter: not record.discontinued

  - id: price
    title: Work out the selling price
    set:
      amount: "{{ record.cost * vars.markup }}"

  - id: update
    title: Update the product
    http:
      connection: office
      method: PUT
      url: /products/{{ record.sku }}
      json:
        price: "{{ steps.price.amount }}"
