-- +goose NO TRANSACTION
-- +goose Up
CREATE TABLE IF NOT EXISTS triggers (
  id               BINARY(16) NOT NULL PRIMARY KEY,
  process          VARBINARY(200) NOT NULL,
  type             VARCHAR(16) NOT NULL,
  title            VARCHAR(100) NOT NULL,
  active           BOOLEAN NOT NULL,
  revision         BIGINT NOT NULL,
  created_at       BIGINT NOT NULL,
  created_by       VARCHAR(320) NOT NULL,
  problem          TEXT NOT NULL,
  problem_at       BIGINT NOT NULL,
  token_digest     BINARY(32),
  sealed_token     BLOB,
  key_header       VARCHAR(100) NOT NULL,
  signature_header VARCHAR(100) NOT NULL,
  sealed_secret    BLOB,
  connection_name  VARBINARY(200) NOT NULL,
  path             BLOB NOT NULL,
  pattern          BLOB NOT NULL,
  quiet            BIGINT NOT NULL,
  include_existing BOOLEAN NOT NULL,
  begun            BOOLEAN NOT NULL,
  looked_at        BIGINT NOT NULL,
  folder_changed   BIGINT NOT NULL,
  UNIQUE KEY triggers_token (token_digest),
  KEY triggers_of_process (process, id)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS trigger_events (
  job_id          BINARY(16) NOT NULL PRIMARY KEY,
  trigger_id      BINARY(16) NOT NULL,
  at              BIGINT NOT NULL,
  name            BLOB NOT NULL,
  digest          BINARY(32),
  connection_name VARBINARY(200) NOT NULL,
  pattern         BLOB NOT NULL,
  size            BIGINT NOT NULL,
  changed         BIGINT NOT NULL,
  KEY events_of_trigger (trigger_id, job_id)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS watched_files (
  trigger_id  BINARY(16) NOT NULL,
  path_key    BINARY(32) NOT NULL,
  path        BLOB NOT NULL,
  size        BIGINT NOT NULL,
  changed     BIGINT NOT NULL,
  still_since BIGINT NOT NULL,
  job_id      BINARY(16),
  PRIMARY KEY (trigger_id, path_key)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

SET @change = IF(
  EXISTS (SELECT 1 FROM information_schema.statistics WHERE table_schema = DATABASE() AND table_name = 'taken_files' AND index_name = 'taken_files_by_key'),
  'DO 0', 'ALTER TABLE taken_files ADD KEY taken_files_by_key (file_key, run_id)');
PREPARE change_files FROM @change;
EXECUTE change_files;
DEALLOCATE PREPARE change_files;
