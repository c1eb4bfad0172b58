-- Warnings and errors are few among the entries, and are what people look for. Other entries cost the index nothing.

-- +goose Up
CREATE INDEX log_by_level ON log_entries (level, id) WHERE level <> 'info';
