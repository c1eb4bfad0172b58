-- Work on a draft that is not yet a sound process file.

-- +goose Up
CREATE TABLE sketches (
  process TEXT NOT NULL PRIMARY KEY,
  source  BLOB NOT NULL
);
