-- The same as ../postgres/0003_directory.sql, whose comments explain it.
CREATE TABLE directory (
    id                BLOB PRIMARY KEY,
    name              TEXT,
    inn               TEXT,
    number            TEXT,
    searchable_name   TEXT,
    searchable_number TEXT
) STRICT, WITHOUT ROWID;
