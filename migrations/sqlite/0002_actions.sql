-- The same as ../postgres/0002_actions.sql, whose comments explain it.
CREATE TABLE actions (
    number    INTEGER PRIMARY KEY CHECK (number > 0),
    action    TEXT    NOT NULL,
    acted_at  INTEGER NOT NULL,
    actor     TEXT    NOT NULL,
    reason    TEXT    NOT NULL,
    letter_id INTEGER,
    about     BLOB,
    detail    TEXT,
    hash      BLOB    NOT NULL
) STRICT;
CREATE INDEX actions_about ON actions (about) WHERE about IS NOT NULL;
CREATE INDEX actions_by_kind ON actions (action, number) WHERE letter_id IS NULL;

CREATE TRIGGER actions_refuse_update BEFORE UPDATE ON actions
BEGIN SELECT RAISE(ABORT, 'the log of actions is append-only'); END;

CREATE TRIGGER actions_refuse_delete BEFORE DELETE ON actions
BEGIN SELECT RAISE(ABORT, 'the log of actions is append-only'); END;

CREATE TRIGGER actions_refuse_replace BEFORE INSERT ON actions
WHEN NEW.number <= (SELECT max(number) FROM actions)
BEGIN SELECT RAISE(ROLLBACK, 'the log of actions is append-only'); END;

ALTER TABLE ledger ADD last_action INTEGER NOT NULL DEFAULT 0;
ALTER TABLE ledger ADD last_action_hash BLOB NOT NULL
    DEFAULT x'0000000000000000000000000000000000000000000000000000000000000000';
ALTER TABLE ledger ADD last_letter INTEGER NOT NULL DEFAULT 0;
ALTER TABLE ledger ADD letters_to_upgrade INTEGER NOT NULL DEFAULT 0;
UPDATE ledger SET last_letter = (SELECT coalesce(max(id), 0) FROM dead_letters);
UPDATE ledger SET letters_to_upgrade = 1 WHERE last_letter > 0;

ALTER TABLE dead_letters ADD settled_in_part INTEGER;
CREATE INDEX dead_letters_settled_in_part ON dead_letters (id) WHERE settled_in_part = 1;
