-- A row that leaves its position to SQLite has none yet when the trigger sees it, and will be put at the end.
DROP TRIGGER journal_refuses_replace;
CREATE TRIGGER journal_refuses_replace BEFORE INSERT ON journal
WHEN NEW.position > 0 AND NEW.position <= (SELECT max(position) FROM journal)
    OR EXISTS (SELECT 1 FROM journal WHERE source_id = NEW.source_id AND kind = NEW.kind)
BEGIN SELECT RAISE(ROLLBACK, 'the journal is append-only'); END;
