-- The same as ../postgres/0003_directory.sql, whose comments explain it.
CREATE TABLE directory (
    id                BLOB PRIMARY KEY,
    name              TEXT,
    inn               TEXT,
    number            TEXT,
    searchable_name   TEXT,
    searchable_number TEXT,
    number_length     INTEGER
) STRICT; -- With a rowid, only an index of the random ids is written at random.

CREATE INDEX directory_by_number ON directory (number_length, searchable_number, id) WHERE number_length IS NOT NULL;
CREATE INDEX directory_of_names ON directory (id, inn, searchable_name)
    WHERE inn IS NOT NULL OR searchable_name IS NOT NULL;
