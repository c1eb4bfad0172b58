# Tells each customer when their delivery is near. The Schedule Expression gives
# every record its own time, and the run is Waiting while only later ones are
# left. Waiting holds no worker, and outlasts a restart.
name: delivery-notices
title: Delivery notices
description: Tells each customer shortly before their delivery arrives.

schedule:
  period_minutes: 0.5 # counted from the last delayed record
  continue_on_failure: true
  expression: record.notify_at # empty or past means now

source:
  http:
    connection: office
    url: /deliveries
    records: data

key: record.order

steps:
  - id: notify
    title: Send the notice
    http:
      connection: office
      method: POST
      url: /notices
      json:
        to: "{{ record.email }}"
        text: "Order {{ record.order }} is on its way"
