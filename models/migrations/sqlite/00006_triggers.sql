-- +goose Up
CREATE TABLE triggers (
  id               BLOB NOT NULL PRIMARY KEY,
  process          TEXT NOT NULL,
  type             TEXT NOT NULL,
  title            TEXT NOT NULL,
  active           INTEGER NOT NULL,
  revision         INTEGER NOT NULL,
  created_at       INTEGER NOT NULL,
  created_by       TEXT NOT NULL,
  problem          TEXT NOT NULL,
  problem_at       INTEGER NOT NULL,
  token_digest     BLOB UNIQUE,
  sealed_token     BLOB,
  key_header       TEXT NOT NULL,
  signature_header TEXT NOT NULL,
  sealed_secret    BLOB,
  connection_name  TEXT NOT NULL,
  path             TEXT NOT NULL,
  pattern          TEXT NOT NULL,
  quiet            INTEGER NOT NULL,
  include_existing INTEGER NOT NULL,
  begun            INTEGER NOT NULL,
  looked_at        INTEGER NOT NULL,
  folder_changed   INTEGER NOT NULL
);
CREATE INDEX triggers_of_process ON triggers (process, id);

CREATE TABLE trigger_events (
  job_id          BLOB NOT NULL PRIMARY KEY,
  trigger_id      BLOB NOT NULL,
  at              INTEGER NOT NULL,
  name            TEXT NOT NULL,
  digest          BLOB,
  connection_name TEXT NOT NULL,
  pattern         TEXT NOT NULL,
  size            INTEGER NOT NULL,
  changed         INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX events_of_trigger ON trigger_events (trigger_id, job_id);

CREATE TABLE watched_files (
  trigger_id  BLOB NOT NULL,
  path_key    BLOB NOT NULL,
  path        TEXT NOT NULL,
  size        INTEGER NOT NULL,
  changed     INTEGER NOT NULL,
  still_since INTEGER NOT NULL,
  job_id      BLOB,
  PRIMARY KEY (trigger_id, path_key)
) WITHOUT ROWID;

CREATE INDEX taken_files_by_key ON taken_files (file_key, run_id);
