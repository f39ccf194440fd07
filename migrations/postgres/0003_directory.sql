-- What people call holders, receipts and payout orders. Names are personal data: rows are changed and erased at will.
CREATE TABLE directory (
    id                uuid PRIMARY KEY,
    name              text,
    inn               text,
    number            text,
    -- The same in lower case and without quotes, which SQLite cannot make of Russian text.
    searchable_name   text,
    searchable_number text
);
