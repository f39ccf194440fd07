-- Earlier orders have neither. The numbers are counted in receipt_series, under prefixes of their own.
ALTER TABLE orders ADD COLUMN number text;
ALTER TABLE orders ADD COLUMN payment_reference text;
CREATE UNIQUE INDEX orders_by_number ON orders (number);
