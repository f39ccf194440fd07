-- The payments of saved bank statements, each once. A day is written as 2026-03-31.
CREATE TABLE bank_lines (
    line_id      BLOB PRIMARY KEY,
    day          TEXT NOT NULL,
    flow         TEXT NOT NULL,
    amount       INTEGER NOT NULL,
    purpose      TEXT NOT NULL,
    counterparty TEXT NOT NULL,
    is_transfer  INTEGER NOT NULL,
    account      TEXT,
    inn          TEXT,
    document     TEXT
) STRICT;
CREATE INDEX bank_lines_by_day ON bank_lines (day);

-- The days that those statements cover, with the balances that they give.
CREATE TABLE bank_days (
    account   TEXT,
    first_day TEXT NOT NULL,
    last_day  TEXT NOT NULL,
    opening   INTEGER,
    closing   INTEGER
) STRICT;

-- What messages say of a receipt or a payout order that a bank's statement shows too.
CREATE TABLE cash_particulars (
    cash_id   BLOB PRIMARY KEY,
    payer_id  BLOB,
    reference TEXT
) STRICT;
