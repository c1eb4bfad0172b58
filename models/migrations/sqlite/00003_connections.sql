-- A connection's settings are JSON, encrypted with the store's key.

-- +goose Up
CREATE TABLE connections (
  name     TEXT NOT NULL PRIMARY KEY,
  sealed   BLOB NOT NULL,
  saved_at INTEGER NOT NULL,
  saved_by TEXT NOT NULL
);
