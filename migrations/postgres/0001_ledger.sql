-- One row. The head is kept apart from the journal so that a journal cut short does not look whole.
CREATE TABLE ledger (
    schema_version  bigint NOT NULL,
    head_position   bigint NOT NULL,
    head_hash       bytea  NOT NULL,
    -- Entries on holders' accounts so far. Each is a notification.
    holder_entries  bigint NOT NULL,
    -- Changes with the waiting letters and with a rebuild, so that a writer knows when what it remembers is stale.
    writers_stamp   uuid
);
INSERT INTO ledger VALUES (0, 0, decode(repeat('00', 32), 'hex'), 0, NULL);

CREATE TABLE journal (
    position  bigint PRIMARY KEY CHECK (position > 0),
    kind      bigint NOT NULL,
    source_id uuid   NOT NULL,
    hash      bytea  NOT NULL,
    body      bytea  NOT NULL,
    UNIQUE (source_id, kind)
);

CREATE FUNCTION refuse_journal_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'the journal is append-only';
END $$;

CREATE TRIGGER journal_is_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON journal
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_journal_change();
ALTER TABLE journal ENABLE ALWAYS TRIGGER journal_is_append_only;

-- Whoever may write to the schema's tables by default may only add to this one.
DO $$
DECLARE writer regrole;
BEGIN
    FOR writer IN SELECT DISTINCT grantee FROM pg_class, aclexplode(relacl)
                  WHERE oid = CAST('journal' AS regclass) AND grantee NOT IN (0, relowner) LOOP
        EXECUTE format('REVOKE UPDATE, DELETE, TRUNCATE, TRIGGER ON journal FROM %s', writer);
    END LOOP;
END $$;

CREATE TABLE projections (
    name    text PRIMARY KEY,
    version bigint NOT NULL
);

-- A message is kept once, however many of its items are refused.
CREATE TABLE refused_messages (
    hash    bytea PRIMARY KEY,
    key     bytea,
    value   bytea,
    headers bytea NOT NULL
);

CREATE TABLE dead_letters (
    -- With room for the second version of each row, which closing it adds.
    id             bigint PRIMARY KEY WITH (fillfactor = 45),
    -- The source id of the key, else the message's own id, else the fingerprint: what a writer looks letters up by.
    subject        uuid   NOT NULL,
    key_kind       bigint,
    fingerprint    uuid   NOT NULL,
    topic          text   NOT NULL,
    source_id      uuid,
    holders        bytea  NOT NULL,
    message_hash   bytea  NOT NULL,
    item           bigint,
    origin         bytea  NOT NULL,
    operation      bytea,
    made_at        bigint NOT NULL,
    made_after     bigint NOT NULL,
    occurred_at    bigint,
    code           text   NOT NULL,
    field          text,
    reason         text   NOT NULL,
    state          text   NOT NULL CHECK (state IN ('open', 'resolved', 'settled', 'dismissed')),
    -- An account's id with an amount, or the id of a fact that is not posted yet.
    waits_for      uuid,
    waits_amount   bigint,
    posted_late    bigint NOT NULL,
    raised_at      bigint,
    copied_at      bigint,
    dismissed_at   bigint,
    dismissed_by   text,
    dismissed_for  text
);
CREATE INDEX dead_letters_by_subject ON dead_letters USING hash (subject);
CREATE INDEX dead_letters_waiting ON dead_letters (waits_for, waits_amount) WHERE waits_for IS NOT NULL;
CREATE INDEX dead_letters_waiting_for_facts ON dead_letters (id) WHERE waits_amount = 0;
CREATE INDEX dead_letters_open ON dead_letters (id) WHERE state = 'open';
CREATE INDEX dead_letters_to_copy ON dead_letters (id) WHERE raised_at IS NOT NULL AND copied_at IS NULL;

CREATE TABLE offsets (
    topic        text   NOT NULL,
    partition    bigint NOT NULL,
    next_offset  bigint NOT NULL,
    -- Moves with every rewind, so that a worker cannot commit what it read before one.
    epoch        bigint NOT NULL,
    -- The last record read, by which a recreated topic is recognised.
    last_offset  bigint,
    last_hash    bytea,
    -- Why reading has stopped until an operator says where to go on.
    fault        text,
    PRIMARY KEY (topic, partition)
);

-- Where a worker last saw each partition end, for those who have no broker to ask.
CREATE TABLE partition_ends (
    topic      text   NOT NULL,
    partition  bigint NOT NULL,
    end_offset bigint NOT NULL,
    seen_at    bigint NOT NULL,
    PRIMARY KEY (topic, partition)
);

-- One row: how far notifications are published, and which worker may go on.
CREATE TABLE publisher (
    position       bigint NOT NULL,
    holder_entries bigint NOT NULL,
    lease_holder   uuid,
    lease_renewal  bigint NOT NULL
);
INSERT INTO publisher VALUES (0, 0, NULL, 0);

-- How far each KurrentDB stream was last seen to reach. It is no cursor: it shows a stream that has shrunk.
CREATE TABLE mirrors (
    stream   text PRIMARY KEY,
    position bigint NOT NULL
);
