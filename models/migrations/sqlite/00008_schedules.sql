-- +goose Up
CREATE TABLE schedules (
  id            BLOB NOT NULL PRIMARY KEY,
  process       TEXT NOT NULL,
  cron          TEXT NOT NULL,
  workday_day   INTEGER NOT NULL,
  workday_time  TEXT NOT NULL,
  calendar      TEXT NOT NULL,
  timezone      TEXT NOT NULL,
  rule_key      BLOB NOT NULL,
  description   TEXT NOT NULL,
  active        BOOLEAN NOT NULL,
  skip_overlap  BOOLEAN NOT NULL,
  grace_seconds INTEGER NOT NULL,
  starts_at     INTEGER NOT NULL,
  ends_at       INTEGER NOT NULL,
  max_runs      INTEGER NOT NULL,
  row_count     INTEGER NOT NULL,
  given_rows    BLOB,
  owner_id      BLOB,
  owner_name    TEXT NOT NULL,
  runs          INTEGER NOT NULL,
  next_job_id   BLOB,
  next_run_at   INTEGER NOT NULL,
  last_run_id   BLOB,
  slot_run_id   BLOB,
  skip_run_id   BLOB,
  missed        INTEGER NOT NULL,
  overlapped    INTEGER NOT NULL,
  trouble       TEXT NOT NULL
);
CREATE UNIQUE INDEX schedules_rule ON schedules (process, rule_key);

CREATE TABLE calendars (
  name     TEXT NOT NULL PRIMARY KEY,
  days     BLOB NOT NULL,
  saved_at INTEGER NOT NULL,
  saved_by TEXT NOT NULL
);
