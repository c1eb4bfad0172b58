-- +goose NO TRANSACTION
-- +goose Up
-- The rows of the workspace have an empty process. The others copy the notify of a published version.
CREATE TABLE IF NOT EXISTS recipients (
  id         BINARY(16) NOT NULL PRIMARY KEY,
  process    VARBINARY(200) NOT NULL,
  name       TEXT NOT NULL,
  events     BLOB,
  connection VARBINARY(400) NOT NULL,
  addresses  BLOB,
  url        TEXT NOT NULL,
  sealed_url BLOB,
  host       TEXT NOT NULL,
  saved_at   BIGINT NOT NULL,
  saved_by   VARCHAR(320) NOT NULL,
  KEY recipients_of_process (process, id)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- An event stays only until a worker has folded it into a trouble.
CREATE TABLE IF NOT EXISTS events (
  id      BINARY(16) NOT NULL PRIMARY KEY,
  process VARBINARY(200) NOT NULL,
  facts   MEDIUMBLOB NOT NULL,
  KEY events_of_process (process, id)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS troubles (
  process    VARBINARY(200) NOT NULL,
  topic      VARBINARY(200) NOT NULL,
  due_at     BIGINT NOT NULL,
  last_at    BIGINT NOT NULL,
  unresolved BOOLEAN NOT NULL,
  course     MEDIUMBLOB NOT NULL,
  PRIMARY KEY (process, topic),
  KEY troubles_due (due_at),
  KEY troubles_unresolved (unresolved, process, last_at)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- This row is locked by whoever changes a trouble.
INSERT IGNORE INTO settings (name, value) VALUES ('troubles', x'00');

CREATE TABLE IF NOT EXISTS notices (
  id           BINARY(16) NOT NULL PRIMARY KEY,
  process      VARBINARY(200) NOT NULL,
  event        VARCHAR(32) NOT NULL,
  lane         VARBINARY(32) NOT NULL,
  recipient_id BINARY(16),
  label        TEXT NOT NULL,
  connection   VARBINARY(400) NOT NULL,
  approver     BOOLEAN NOT NULL,
  status       VARCHAR(16) NOT NULL,
  attempts     INT NOT NULL,
  claim        BINARY(16),
  made_at      BIGINT NOT NULL,
  due_at       BIGINT NOT NULL,
  tried_at     BIGINT NOT NULL,
  error        TEXT NOT NULL,
  content      MEDIUMBLOB NOT NULL,
  KEY notices_due (due_at),
  KEY notices_by_status (status, lane, id),
  KEY notices_of_process (process, id),
  KEY notices_by_age (made_at)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS limited_runs (
  run_id  BINARY(16) NOT NULL PRIMARY KEY,
  process VARBINARY(200) NOT NULL,
  wake_at BIGINT NOT NULL,
  reason  TEXT NOT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS retry_streaks (
  cycle_id    BINARY(16) NOT NULL PRIMARY KEY,
  process     VARBINARY(200) NOT NULL,
  run_id      BINARY(16) NOT NULL,
  next_job_id BINARY(16) NOT NULL,
  length      INT NOT NULL,
  since       BIGINT NOT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

SET @change = IF(
  EXISTS (SELECT 1 FROM information_schema.statistics WHERE table_schema = DATABASE() AND table_name = 'approvals' AND index_name = 'approvals_of_process'),
  'DO 0', 'ALTER TABLE approvals ADD KEY approvals_of_process (status, process, id, expires_at)');
PREPARE change_approvals FROM @change;
EXECUTE change_approvals;
DEALLOCATE PREPARE change_approvals;
