-- Forms that people have sent to the pages, kept for some hours. Nothing else depends on them.
CREATE TABLE drafts (
    id       BLOB PRIMARY KEY,
    owner    TEXT NOT NULL,
    kept_at  INTEGER NOT NULL,
    -- What it counts for in its owner's quota.
    bytes    INTEGER NOT NULL,
    form     BLOB NOT NULL,
    file     BLOB,
    -- When a request began to carry it out, and the address of the page that says what was done.
    taken_at INTEGER,
    outcome  TEXT
) STRICT;
CREATE INDEX drafts_by_owner ON drafts (owner, kept_at);
CREATE INDEX drafts_by_age ON drafts (kept_at);

-- Who is signed in to the pages. The tokens are encrypted with a key that only the browser has.
CREATE TABLE sessions (
    key_hash   BLOB PRIMARY KEY,
    owner      TEXT NOT NULL,
    tokens     BLOB NOT NULL,
    renewed_at INTEGER NOT NULL,
    -- When a request began to renew the tokens.
    claimed_at INTEGER
) STRICT;
CREATE INDEX sessions_by_owner ON sessions (owner, renewed_at);
CREATE INDEX sessions_by_age ON sessions (renewed_at);
