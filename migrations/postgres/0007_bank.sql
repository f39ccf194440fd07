-- The payments of saved bank statements, each once. A day is written as 2026-03-31.
CREATE TABLE bank_lines (
    line_id      uuid PRIMARY KEY,
    day          text NOT NULL,
    flow         text NOT NULL,
    amount       bigint NOT NULL,
    purpose      text NOT NULL,
    counterparty text NOT NULL,
    is_transfer  bigint NOT NULL,
    account      text,
    inn          text,
    document     text
);
CREATE INDEX bank_lines_by_day ON bank_lines (day);

-- The days that those statements cover, with the balances that they give.
CREATE TABLE bank_days (
    account   text,
    first_day text NOT NULL,
    last_day  text NOT NULL,
    opening   bigint,
    closing   bigint
);

-- What messages say of a receipt or a payout order that a bank's statement shows too.
CREATE TABLE cash_particulars (
    cash_id   uuid PRIMARY KEY,
    payer_id  uuid,
    reference text
);
