-- Warnings and errors are few among the entries, and are what people look for.

-- +goose NO TRANSACTION
-- +goose Up
SET @change = IF(
  EXISTS (SELECT 1 FROM information_schema.statistics WHERE table_schema = DATABASE() AND table_name = 'log_entries' AND index_name = 'log_by_level'),
  'DO 0', 'ALTER TABLE log_entries ADD KEY log_by_level (level, id)');
PREPARE change_log FROM @change;
EXECUTE change_log;
DEALLOCATE PREPARE change_log;
