# Reminds each customer of an appointment once it is under a day away. Every run
# looks at the coming day afresh and nothing is queued for later, so there is no
# reminder to withdraw when an appointment moves or is cancelled.
name: appointment-reminders
title: Appointment reminders
description: Mails each customer a day before their appointment, and again if it moves.

variables:
  notice: 24h
  zone: Europe/London

schedule:
  period_minutes: 1
  continue_on_failure: true # the next run finds whatever is still to be sent

source:
  http:
    connection: calendar
    url: /appointments
    # The whole window each time: a late booking or an outage leaves no gap.
    query:
      from: "{{ run.started_at }}"
      to: "{{ run.started_at + duration(vars.notice) }}"
      status: booked
    paginate: {link_header: true}

# The calendar counts an appointment's moves in sequence. So a move makes a new
# key, even a move back to the first time, and any other edit does not.
key: string(record.id) + "/" + string(record.sequence)
once: true

steps:
  - id: began
    title: Note the time
    set: {at: "{{ now() }}"}

  - id: latest
    title: Read the appointment again
    http:
      connection: calendar
      url: /appointments/{{ record.id }}
      ok: [404] # it was deleted

  # A record that is filtered out is not remembered.
  - id: unchanged
    title: Skip it if it has changed since the fetch
    filter: >-
      steps.latest.status == 200
      && steps.latest.body.status == "booked"
      && steps.latest.body.sequence == record.sequence

  # No retry here: the next run is the retry, and reads the appointment first.
  - id: remind
    title: Send the reminder
    # Resume, or a restart, may come here long after the reading above.
    if: now() < date(steps.began.at) + duration("1m")
    email:
      connection: mail
      to: "{{ steps.latest.body.email }}"
      subject: 'Reminder: {{ record.title }}, {{ formatDate(record.starts_at, "ddd D MMM [at] HH:mm", vars.zone) }}'
      text: |
        We will be with {{ record.company }} on {{ formatDate(record.starts_at, "dddd D MMMM [at] HH:mm z", vars.zone) }}.

        This replaces any earlier reminder of this appointment.

  - id: sent
    title: Leave it to the next run if it was not sent
    filter: (steps.remind ?? nil) != nil
