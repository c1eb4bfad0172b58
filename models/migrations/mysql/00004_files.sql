-- Paths are bytes, since a file's name need not be UTF-8.

-- +goose NO TRANSACTION
-- +goose Up
CREATE TABLE IF NOT EXISTS taken_files (
  run_id          BINARY(16) NOT NULL,
  file_key        BINARY(32) NOT NULL,
  holder_id       BINARY(16) NOT NULL,
  hold            BINARY(32),
  target_hold     BINARY(32),
  fate            VARCHAR(16) NOT NULL,
  connection_name VARBINARY(200) NOT NULL,
  address         BLOB NOT NULL,
  path            BLOB NOT NULL,
  folder          BLOB NOT NULL,
  target          BLOB NOT NULL,
  size            BIGINT NOT NULL,
  digest          BINARY(32),
  PRIMARY KEY (run_id, file_key),
  UNIQUE KEY taken_files_hold (hold),
  UNIQUE KEY taken_files_target (target_hold)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS uploads (
  id         BINARY(16) NOT NULL PRIMARY KEY,
  name       VARCHAR(255) NOT NULL,
  size       BIGINT NOT NULL,
  whole      BOOLEAN NOT NULL,
  touched_at BIGINT NOT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS upload_chunks (
  upload_id BINARY(16) NOT NULL,
  start     BIGINT NOT NULL,
  data      MEDIUMBLOB NOT NULL,
  PRIMARY KEY (upload_id, start)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

-- MySQL has no ADD COLUMN IF NOT EXISTS. A variable and a prepared statement last as long as the connection, which a migration keeps.
SET @change = IF(
  EXISTS (SELECT 1 FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = 'jobs' AND column_name = 'upload_id'),
  'DO 0', 'ALTER TABLE jobs ADD COLUMN upload_id BINARY(16), ADD KEY jobs_with_upload (upload_id)');
PREPARE change_jobs FROM @change;
EXECUTE change_jobs;
DEALLOCATE PREPARE change_jobs;
