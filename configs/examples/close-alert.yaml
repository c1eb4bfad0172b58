# The remediation of month-end-close. Its one record is {process, run_id, error}.
name: close-alert
title: "Close: alert"
description: Tells the finance team that the close has stopped, and why.

steps:
  - id: tell
    title: Mail the finance team
    retry: {attempts: 10, delay: 1m, backoff: 2}
    email:
      connection: mail
      to: finance@example.com
      subject: The month-end close has stopped
      text: |
        {{ record.error }}

        Mend the cause, then press Resume. Nothing that was posted is posted again.
        {{ replace(run.url, run.id, record.run_id) }}
