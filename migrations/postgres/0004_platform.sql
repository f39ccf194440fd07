-- The mapping that a letter's message was read by, if there was one.
ALTER TABLE dead_letters ADD COLUMN mapping text;

-- 1 if the topic is compacted, and so may lose messages before they are read.
ALTER TABLE partition_ends ADD COLUMN is_compacted bigint NOT NULL DEFAULT 0;

-- Where the mirror was last seen to end, and when, if that was past the journal's head.
ALTER TABLE ledger ADD COLUMN mirror_ahead_to bigint;
ALTER TABLE ledger ADD COLUMN mirror_ahead_at bigint;
