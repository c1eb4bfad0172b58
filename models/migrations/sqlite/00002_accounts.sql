-- Tokens and the subjects of sign-in attempts are stored as SHA-256 digests.

-- +goose Up
CREATE TABLE users (
  id            BLOB NOT NULL PRIMARY KEY,
  email         TEXT NOT NULL,
  role          TEXT NOT NULL,
  timezone      TEXT NOT NULL,
  password_hash TEXT NOT NULL,
  joined_at     INTEGER NOT NULL
);
CREATE UNIQUE INDEX users_by_email ON users (email);

CREATE TABLE tokens (
  digest     BLOB NOT NULL PRIMARY KEY,
  purpose    TEXT NOT NULL,
  user_id    BLOB,
  expires_at INTEGER NOT NULL
);
CREATE INDEX tokens_of_user ON tokens (user_id, purpose);
CREATE INDEX tokens_by_expiry ON tokens (expires_at);

CREATE TABLE attempt_counts (
  digest     BLOB NOT NULL PRIMARY KEY,
  attempts   INTEGER NOT NULL,
  expires_at INTEGER NOT NULL
);
CREATE INDEX attempt_counts_by_expiry ON attempt_counts (expires_at);
