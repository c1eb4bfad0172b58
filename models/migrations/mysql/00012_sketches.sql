-- Work on a draft that is not yet a sound process file.

-- +goose NO TRANSACTION
-- +goose Up
CREATE TABLE IF NOT EXISTS sketches (
  process VARBINARY(200) NOT NULL PRIMARY KEY,
  source  MEDIUMBLOB NOT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
