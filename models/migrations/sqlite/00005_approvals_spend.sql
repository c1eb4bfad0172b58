-- +goose Up
CREATE TABLE approvals (
  id         BLOB NOT NULL PRIMARY KEY,
  process    TEXT NOT NULL,
  run_id     BLOB NOT NULL,
  idx        INTEGER NOT NULL,
  record_key TEXT NOT NULL,
  step       TEXT NOT NULL,
  message    TEXT NOT NULL,
  approvers  BLOB,
  status     TEXT NOT NULL,
  asked_at   INTEGER NOT NULL,
  expires_at INTEGER NOT NULL,
  decided_at INTEGER NOT NULL,
  decided_by TEXT NOT NULL,
  comment    TEXT NOT NULL
);
CREATE INDEX approvals_by_status ON approvals (status, id);
CREATE INDEX approvals_of_run ON approvals (run_id, status);

-- Amounts are in millionths. The row of the whole workspace has an empty process.
CREATE TABLE spend (
  day     TEXT NOT NULL,
  process TEXT NOT NULL,
  amount  INTEGER NOT NULL,
  PRIMARY KEY (day, process)
);

-- Its one row is locked by whoever books a cost.
CREATE TABLE spend_settings (
  id          INTEGER NOT NULL PRIMARY KEY,
  daily_limit INTEGER,
  timezone    TEXT NOT NULL
);
INSERT INTO spend_settings (id, timezone) VALUES (1, 'UTC');
