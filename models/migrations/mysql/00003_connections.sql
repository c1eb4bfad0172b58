-- A connection's settings are JSON, encrypted with the store's key.

-- +goose NO TRANSACTION
-- +goose Up
CREATE TABLE IF NOT EXISTS connections (
  name     VARBINARY(200) NOT NULL PRIMARY KEY,
  sealed   MEDIUMBLOB NOT NULL,
  saved_at BIGINT NOT NULL,
  saved_by VARCHAR(320) NOT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
