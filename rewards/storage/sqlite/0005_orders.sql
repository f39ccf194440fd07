-- Earlier orders have neither. The numbers are counted in receipt_series, under prefixes of their own.
ALTER TABLE orders ADD COLUMN number TEXT;
ALTER TABLE orders ADD COLUMN payment_reference TEXT;
CREATE UNIQUE INDEX orders_by_number ON orders (number);
