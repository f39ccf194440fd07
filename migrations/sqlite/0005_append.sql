-- A row that leaves its position to SQLite will be put at the end. The trigger sees -1 for it. SQLite does not promise
-- that number, but another could only make this refuse the row.
DROP TRIGGER IF EXISTS journal_refuses_replace;
CREATE TRIGGER journal_refuses_replace BEFORE INSERT ON journal
WHEN NEW.position > 0 AND NEW.position <= (SELECT max(position) FROM journal)
    OR EXISTS (SELECT 1 FROM journal WHERE source_id = NEW.source_id AND kind = NEW.kind)
BEGIN SELECT RAISE(ROLLBACK, 'the journal is append-only'); END;
