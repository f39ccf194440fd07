-- What people call holders, receipts and payout orders. Names are personal data: rows are changed and erased at will.
CREATE TABLE directory (
    id                uuid PRIMARY KEY,
    name              text,
    inn               text,
    number            text,
    -- The same in lower case and without quotes, which SQLite cannot make of Russian text.
    searchable_name   text,
    searchable_number text,
    -- That of searchable_number, in bytes.
    number_length     bigint
);

-- Every receipt has a row, so no search may read them all. A bank's line is searched for numbers of each length.
CREATE INDEX directory_by_number ON directory (number_length, searchable_number, id) WHERE number_length IS NOT NULL;
CREATE INDEX directory_of_names ON directory (id, inn, searchable_name)
    WHERE inn IS NOT NULL OR searchable_name IS NOT NULL;
