-- Forms that people have sent to the pages, kept for some hours. Nothing else depends on them.
CREATE TABLE drafts (
    id       uuid PRIMARY KEY,
    owner    text NOT NULL,
    kept_at  bigint NOT NULL,
    -- What it counts for in its owner's quota.
    bytes    bigint NOT NULL,
    form     bytea NOT NULL,
    file     bytea,
    -- When a request began to carry it out, and the address of the page that says what was done.
    taken_at bigint,
    outcome  text
);
CREATE INDEX drafts_by_owner ON drafts (owner, kept_at);
CREATE INDEX drafts_by_age ON drafts (kept_at);
