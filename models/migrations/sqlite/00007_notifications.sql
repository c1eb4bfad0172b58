-- +goose Up
-- The rows of the workspace have an empty process. The others copy the notify of a published version.
CREATE TABLE recipients (
  id         BLOB NOT NULL PRIMARY KEY,
  process    TEXT NOT NULL,
  name       TEXT NOT NULL,
  events     BLOB,
  connection TEXT NOT NULL,
  addresses  BLOB,
  url        TEXT NOT NULL,
  sealed_url BLOB,
  host       TEXT NOT NULL,
  saved_at   INTEGER NOT NULL,
  saved_by   TEXT NOT NULL
);
CREATE INDEX recipients_of_process ON recipients (process, id);

-- An event stays only until a worker has folded it into a trouble.
CREATE TABLE events (
  id      BLOB NOT NULL PRIMARY KEY,
  process TEXT NOT NULL,
  facts   BLOB NOT NULL
);
CREATE INDEX events_of_process ON events (process, id);

CREATE TABLE troubles (
  process    TEXT NOT NULL,
  topic      TEXT NOT NULL,
  due_at     INTEGER NOT NULL,
  last_at    INTEGER NOT NULL,
  unresolved INTEGER NOT NULL,
  course     BLOB NOT NULL,
  PRIMARY KEY (process, topic)
);
CREATE INDEX troubles_due ON troubles (due_at);
CREATE INDEX troubles_unresolved ON troubles (unresolved, process, last_at);

-- This row is locked by whoever changes a trouble.
INSERT INTO settings (name, value) VALUES ('troubles', x'00');

CREATE TABLE notices (
  id           BLOB NOT NULL PRIMARY KEY,
  process      TEXT NOT NULL,
  event        TEXT NOT NULL,
  lane         TEXT NOT NULL,
  recipient_id BLOB,
  label        TEXT NOT NULL,
  connection   TEXT NOT NULL,
  approver     INTEGER NOT NULL,
  status       TEXT NOT NULL,
  attempts     INTEGER NOT NULL,
  claim        BLOB,
  made_at      INTEGER NOT NULL,
  due_at       INTEGER NOT NULL,
  tried_at     INTEGER NOT NULL,
  error        TEXT NOT NULL,
  content      BLOB NOT NULL
);
CREATE INDEX notices_due ON notices (due_at);
CREATE INDEX notices_by_status ON notices (status, lane, id);
CREATE INDEX notices_of_process ON notices (process, id);
CREATE INDEX notices_by_age ON notices (made_at);

CREATE TABLE limited_runs (
  run_id  BLOB NOT NULL PRIMARY KEY,
  process TEXT NOT NULL,
  wake_at INTEGER NOT NULL,
  reason  TEXT NOT NULL
);

CREATE TABLE retry_streaks (
  cycle_id    BLOB NOT NULL PRIMARY KEY,
  process     TEXT NOT NULL,
  run_id      BLOB NOT NULL,
  next_job_id BLOB NOT NULL,
  length      INTEGER NOT NULL,
  since       INTEGER NOT NULL
);

CREATE INDEX approvals_of_process ON approvals (status, process, id, expires_at);
