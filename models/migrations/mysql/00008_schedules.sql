-- +goose NO TRANSACTION
-- +goose Up
CREATE TABLE IF NOT EXISTS schedules (
  id            BINARY(16) NOT NULL PRIMARY KEY,
  process       VARBINARY(200) NOT NULL,
  cron          TEXT NOT NULL,
  workday_day   SMALLINT NOT NULL,
  workday_time  VARCHAR(16) NOT NULL,
  calendar      VARBINARY(200) NOT NULL,
  timezone      VARCHAR(100) NOT NULL,
  rule_key      BINARY(32) NOT NULL,
  description   TEXT NOT NULL,
  active        BOOLEAN NOT NULL,
  skip_overlap  BOOLEAN NOT NULL,
  grace_seconds INT NOT NULL,
  starts_at     BIGINT NOT NULL,
  ends_at       BIGINT NOT NULL,
  max_runs      INT NOT NULL,
  row_count     INT NOT NULL,
  given_rows    MEDIUMBLOB,
  owner_id      BINARY(16),
  owner_name    VARCHAR(320) NOT NULL,
  runs          INT NOT NULL,
  next_job_id   BINARY(16),
  next_run_at   BIGINT NOT NULL,
  last_run_id   BINARY(16),
  slot_run_id   BINARY(16),
  skip_run_id   BINARY(16),
  missed        INT NOT NULL,
  overlapped    INT NOT NULL,
  trouble       TEXT NOT NULL,
  UNIQUE KEY schedules_rule (process, rule_key)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS calendars (
  name     VARBINARY(200) NOT NULL PRIMARY KEY,
  days     MEDIUMBLOB NOT NULL,
  saved_at BIGINT NOT NULL,
  saved_by VARCHAR(320) NOT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
