-- +goose NO TRANSACTION
-- +goose Up
CREATE TABLE IF NOT EXISTS approvals (
  id         BINARY(16) NOT NULL PRIMARY KEY,
  process    VARBINARY(200) NOT NULL,
  run_id     BINARY(16) NOT NULL,
  idx        INT NOT NULL,
  record_key VARBINARY(4096) NOT NULL,
  step       VARCHAR(200) NOT NULL,
  message    TEXT NOT NULL,
  approvers  BLOB,
  status     VARCHAR(16) NOT NULL,
  asked_at   BIGINT NOT NULL,
  expires_at BIGINT NOT NULL,
  decided_at BIGINT NOT NULL,
  decided_by VARCHAR(320) NOT NULL,
  comment    TEXT NOT NULL,
  KEY approvals_by_status (status, id),
  KEY approvals_of_run (run_id, status)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- Amounts are in millionths. The row of the whole workspace has an empty process.
CREATE TABLE IF NOT EXISTS spend (
  day     VARCHAR(10) NOT NULL,
  process VARBINARY(200) NOT NULL,
  amount  BIGINT NOT NULL,
  PRIMARY KEY (day, process)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- Its one row is locked by whoever books a cost.
CREATE TABLE IF NOT EXISTS spend_settings (
  id          INT NOT NULL PRIMARY KEY,
  daily_limit BIGINT,
  timezone    VARCHAR(100) NOT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT IGNORE INTO spend_settings (id, timezone) VALUES (1, 'UTC');
