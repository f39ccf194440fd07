-- The same tables as ../postgres/0001_ledger.sql, whose comments explain them.
CREATE TABLE ledger (
    schema_version  INTEGER NOT NULL,
    head_position   INTEGER NOT NULL,
    head_hash       BLOB    NOT NULL,
    holder_entries  INTEGER NOT NULL,
    writers_stamp   BLOB
) STRICT;
INSERT INTO ledger VALUES (0, 0, zeroblob(32), 0, NULL);

CREATE TABLE journal (
    position  INTEGER PRIMARY KEY CHECK (position > 0),
    kind      INTEGER NOT NULL,
    source_id BLOB    NOT NULL,
    hash      BLOB    NOT NULL,
    body      BLOB    NOT NULL,
    UNIQUE (source_id, kind)
) STRICT;

CREATE TRIGGER journal_refuses_update BEFORE UPDATE ON journal
BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;

CREATE TRIGGER journal_refuses_delete BEFORE DELETE ON journal
BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;

-- INSERT OR REPLACE deletes rows without firing the trigger above.
CREATE TRIGGER journal_refuses_replace BEFORE INSERT ON journal
WHEN NEW.position <= (SELECT max(position) FROM journal)
    OR EXISTS (SELECT 1 FROM journal WHERE source_id = NEW.source_id AND kind = NEW.kind)
BEGIN SELECT RAISE(ROLLBACK, 'the journal is append-only'); END;

CREATE TABLE projections (
    name    TEXT PRIMARY KEY,
    version INTEGER NOT NULL
) STRICT;

CREATE TABLE refused_messages (
    hash    BLOB PRIMARY KEY,
    key     BLOB,
    value   BLOB,
    headers BLOB    NOT NULL
) STRICT;

CREATE TABLE dead_letters (
    id             INTEGER PRIMARY KEY,
    subject        BLOB    NOT NULL,
    key_kind       INTEGER,
    fingerprint    BLOB    NOT NULL,
    topic          TEXT    NOT NULL,
    source_id      BLOB,
    holders        BLOB    NOT NULL,
    message_hash   BLOB    NOT NULL,
    item           INTEGER,
    origin         BLOB    NOT NULL,
    operation      BLOB,
    made_at        INTEGER NOT NULL,
    made_after     INTEGER NOT NULL,
    occurred_at    INTEGER,
    code           TEXT    NOT NULL,
    field          TEXT,
    reason         TEXT    NOT NULL,
    -- With IN, SQLite would build the list anew for every row.
    state          TEXT    NOT NULL CHECK (state = 'open' OR state = 'resolved' OR state = 'settled' OR state = 'dismissed'),
    waits_for      BLOB,
    waits_amount   INTEGER,
    posted_late    INTEGER NOT NULL,
    raised_at      INTEGER,
    copied_at      INTEGER,
    dismissed_at   INTEGER,
    dismissed_by   TEXT,
    dismissed_for  TEXT
) STRICT;
CREATE INDEX dead_letters_by_subject ON dead_letters (subject);
CREATE INDEX dead_letters_waiting ON dead_letters (waits_for, waits_amount) WHERE waits_for IS NOT NULL;
CREATE INDEX dead_letters_waiting_for_facts ON dead_letters (id) WHERE waits_amount = 0;
CREATE INDEX dead_letters_open ON dead_letters (id) WHERE state = 'open';
CREATE INDEX dead_letters_to_copy ON dead_letters (id) WHERE raised_at IS NOT NULL AND copied_at IS NULL;

CREATE TABLE offsets (
    topic        TEXT    NOT NULL,
    partition    INTEGER NOT NULL,
    next_offset  INTEGER NOT NULL,
    epoch        INTEGER NOT NULL,
    last_offset  INTEGER,
    last_hash    BLOB,
    fault        TEXT,
    PRIMARY KEY (topic, partition)
) STRICT;

CREATE TABLE partition_ends (
    topic      TEXT    NOT NULL,
    partition  INTEGER NOT NULL,
    end_offset INTEGER NOT NULL,
    seen_at    INTEGER NOT NULL,
    PRIMARY KEY (topic, partition)
) STRICT;

CREATE TABLE publisher (
    position       INTEGER NOT NULL,
    holder_entries INTEGER NOT NULL,
    lease_holder   BLOB,
    lease_renewal  INTEGER NOT NULL
) STRICT;
INSERT INTO publisher VALUES (0, 0, NULL, 0);

CREATE TABLE mirrors (
    stream   TEXT PRIMARY KEY,
    position INTEGER NOT NULL
) STRICT;
