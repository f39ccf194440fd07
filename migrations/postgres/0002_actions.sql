-- They have one row and no key. Without this, a publication FOR ALL TABLES refuses every update of them.
ALTER TABLE ledger REPLICA IDENTITY FULL;
ALTER TABLE publisher REPLICA IDENTITY FULL;

-- What people do that posts no fact. Each hash covers the row and the hash before it.
CREATE TABLE actions (
    number    bigint PRIMARY KEY CHECK (number > 0),
    action    text   NOT NULL,
    acted_at  bigint NOT NULL,
    actor     text   NOT NULL,
    reason    text   NOT NULL,
    letter_id bigint,
    -- A request's id, or the letter's fingerprint.
    about     uuid,
    detail    text,
    hash      bytea  NOT NULL
);
CREATE INDEX actions_about ON actions (about) WHERE about IS NOT NULL;
CREATE INDEX actions_by_kind ON actions (action, number) WHERE letter_id IS NULL;

CREATE FUNCTION refuse_actions_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'the log of actions is append-only';
END $$;

CREATE TRIGGER actions_are_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON actions
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_actions_change();
ALTER TABLE actions ENABLE ALWAYS TRIGGER actions_are_append_only;

-- Whoever may read the journal or add to it may do the same here, and no more.
DO $$
DECLARE held record;
BEGIN
    FOR held IN SELECT DISTINCT CAST(grantee AS regrole) AS role FROM pg_class, aclexplode(relacl)
                WHERE oid = CAST('actions' AS regclass) AND grantee NOT IN (0, relowner) LOOP
        EXECUTE format('REVOKE UPDATE, DELETE, TRUNCATE, TRIGGER ON actions FROM %s', held.role);
    END LOOP;
    FOR held IN SELECT CAST(grantee AS regrole) AS role, privilege_type FROM pg_class, aclexplode(relacl)
                WHERE oid = CAST('journal' AS regclass) AND grantee NOT IN (0, relowner)
                    AND privilege_type IN ('SELECT', 'INSERT') LOOP
        EXECUTE format('GRANT %s ON actions TO %s', held.privilege_type, held.role);
    END LOOP;
END $$;

ALTER TABLE ledger
    -- Kept apart from their tables, so that a table cut short does not look whole.
    ADD last_action        bigint NOT NULL DEFAULT 0,
    ADD last_action_hash   bytea  NOT NULL DEFAULT decode(repeat('00', 32), 'hex'),
    ADD last_letter        bigint NOT NULL DEFAULT 0,
    -- 1 until `migrate` has given the earlier letters their actions, and has measured their settlements.
    ADD letters_to_upgrade bigint NOT NULL DEFAULT 0;
UPDATE ledger SET last_letter = (SELECT coalesce(max(id), 0) FROM dead_letters);
UPDATE ledger SET letters_to_upgrade = 1 WHERE last_letter > 0;

-- 1 or null.
ALTER TABLE dead_letters ADD settled_in_part bigint;
CREATE INDEX dead_letters_settled_in_part ON dead_letters (id) WHERE settled_in_part = 1;
